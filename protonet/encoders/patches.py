"""Makes a pretrained network say what each patch of the picture gives to its embedding.

Both wrappers take a timm model, and return its embedding unchanged, with two grids:
(1, 3, H, W) -> the embedding (1, D), each patch's features (h, w, D), its share (h, w, D)
"""

from typing import Any

from torch import Tensor, nn


def with_patches(normalise: nn.Module, model: Any) -> nn.Sequential:
    wrapper = _Transformer if model.global_pool == "token" else _Convolutional
    return nn.Sequential(normalise, wrapper(model)).eval()


class _Convolutional(nn.Module):
    """Its embedding is the mean of its last feature map, so that map holds the shares too."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features = self.model.forward_features(image)
        grid = features[0].permute(1, 2, 0)
        return self.model.forward_head(features), grid, grid


class _Transformer(nn.Module):
    """Its embedding is a class token. A patch's share is what the last attention takes from it."""

    to_embedding: Tensor

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, block = model, model.blocks[-1]
        # These are the linear steps from the attention's output to the embedding, as one matrix.
        steps = block.ls1(block.attn.proj.weight.T)
        steps = (steps - steps.mean(dim=-1, keepdim=True)) * model.norm.weight
        self.register_buffer("to_embedding", steps.detach().contiguous())

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        model, attn, heard = self.model, self.model.blocks[-1].attn, list[Tensor]()
        with attn.qkv.register_forward_hook(lambda _layer, _input, output: heard.append(output)):
            tokens = model.forward_features(image)
        queries, keys, values = heard[0][0].unflatten(-1, (3, attn.num_heads, -1)).unbind(1)
        attention = ((keys * queries[0]).sum(dim=-1, keepdim=True) * attn.scale).softmax(dim=0)
        features, shares = (
            rows[model.num_prefix_tokens :].unflatten(0, model.patch_embed.grid_size)
            for rows in (tokens[0], (attention * values).flatten(1) @ self.to_embedding)
        )
        return model.forward_head(tokens), features, shares
