"""Every limit on input, in one place. Each is well above real use."""

from dataclasses import dataclass

from protonet.errors import LimitError, Message

MB = 1_000_000


@dataclass(frozen=True)
class Limit:
    most: int
    code: str
    """The message that says what is counted. A code that ends in "bytes" is worded in MB."""

    def check(self, amount: int, subject: str) -> None:
        if amount > self.most:
            raise self.error(subject)

    def error(self, subject: str) -> LimitError:
        return LimitError("over_limit", name=subject, limit=self.message)

    @property
    def message(self) -> Message:
        most = self.most // MB if self.code.endswith("bytes") else self.most
        return Message(self.code, most=f"{most:,}")


PIXELS = Limit(80_000_000, "limit_pixels")
JPEG_PIXELS = Limit(260_000_000, "limit_jpeg_pixels")
PICTURE_BYTES = Limit(200 * MB, "limit_picture_bytes")
UNPACKED_BYTES = Limit(4_000 * MB, "limit_unpacked_bytes")
MANIFEST_BYTES = Limit(20 * MB, "limit_manifest_bytes")
FILES = Limit(50_000, "limit_files")
CLASSES = Limit(5_000, "limit_classes")
JSON_VALUES = Limit(3_000_000, "limit_json_values")
STROKES = Limit(1_000, "limit_strokes")
POINTS = Limit(20_000, "limit_points")
NAME = Limit(120, "limit_name")
TABLE_BYTES = Limit(20 * MB, "limit_table_bytes")
ATTRIBUTES = Limit(5_000, "limit_attributes")
MAP_EXAMPLES = Limit(10_000, "limit_map_examples")

PAGE_CLASSES = Limit(20, "limit_page_classes")
PAGE_EXAMPLES = Limit(1_000, "limit_page_examples")
PAGE_QUERIES = 2_000  # to sort at once
API_EXAMPLES = Limit(2_000, "limit_api_examples")
BATCH = Limit(100, "limit_batch")
UPLOAD_BYTES = Limit(400 * MB, "limit_upload_bytes")
REQUEST_BYTES = Limit(16 * MB, "limit_request_bytes")
HELD_BYTES = Limit(1_000 * MB, "limit_held_bytes")
REQUESTS_AT_ONCE = Limit(256, "limit_requests_at_once")
SILENCE = Limit(30, "limit_silence")
STATIC_AT_ONCE = Limit(1_000, "limit_static_at_once")
LINK = Limit(80_000, "limit_link")

ROOMS = Limit(200, "limit_rooms")
SENDERS = Limit(200, "limit_senders")
ROOM_PICTURES = Limit(5_000, "limit_room_pictures")
HELD_PICTURES = Limit(200, "limit_held_pictures")
OUTBOX = Limit(50, "limit_outbox")
SENDER_QUEUE = Limit(10, "limit_sender_queue")
ROOM_QUEUE_BYTES = Limit(30 * MB, "limit_room_queue_bytes")
QUEUE_BYTES = Limit(200 * MB, "limit_queue_bytes")


def check_json(text: bytes, subject: str) -> None:
    """Refuses too many values before parsing, which takes a hundred bytes for each."""
    JSON_VALUES.check(text.count(b","), subject)
