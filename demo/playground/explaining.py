"""Answers "Why?": the evidence on the query, and the examples that pull its verdict."""

from protonet.explain.margin import Pull, pulls, strongest

from ..server.classifiers import Classifiers
from ..server.evidence import EvidenceReply, EvidenceRequest, evidence_reply, margin_for
from ..server.messages import SupportKeyRequest

_PULLS_SHOWN = 6


class WhyRequest(EvidenceRequest, SupportKeyRequest):
    pass


class ExamplePull(Pull):
    example: int


class WhyReply(EvidenceReply):
    pulls: list[ExamplePull]
    """Those that would flip the verdict, then the hardest."""
    flipping: int
    """How many examples would each flip it."""


def explain(classifiers: Classifiers, request: WhyRequest) -> WhyReply:
    fitted = classifiers.fitted(request)
    query = classifiers.query(request.token, fitted.encoder, request.picture)
    margin = margin_for(request, fitted.support, query.embedding)
    found = pulls(margin, fitted.support)
    shown = strongest(found, margin.winner)[:_PULLS_SHOWN]
    return {
        **evidence_reply(fitted.encoder, request.picture, margin),
        "pulls": [{**found[index], "example": index} for index in shown],
        "flipping": sum(pull["winner"] != margin.winner for pull in found),
    }
