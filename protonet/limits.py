"""Every limit on input, in one place. Each is well above real use."""

from dataclasses import dataclass

from protonet.errors import LimitError

MB = 1_000_000


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, amount: int, subject: str) -> None:
        if amount > self.most:
            raise self.error(subject)

    def error(self, subject: str) -> LimitError:
        return LimitError(f"{subject}: over the limit of {self}")

    def __str__(self) -> str:
        if self.unit.startswith("bytes"):
            return f"{self.most // MB:,} MB{self.unit.removeprefix('bytes')}"
        return f"{self.most:,} {self.unit}"


PIXELS = Limit(80_000_000, "pixels in a picture")
JPEG_PIXELS = Limit(260_000_000, "pixels in a camera's JPEG")
PICTURE_BYTES = Limit(200 * MB, "bytes for a picture")
UNPACKED_BYTES = Limit(4_000 * MB, "bytes unpacked")
MANIFEST_BYTES = Limit(20 * MB, "bytes for project.json")
FILES = Limit(50_000, "files in a folder or zip")
CLASSES = Limit(5_000, "classes")
JSON_VALUES = Limit(3_000_000, "values in a request or project.json")
STROKES = Limit(1_000, "strokes in a drawing")
POINTS = Limit(20_000, "points in a drawing")
NAME = Limit(120, "characters in a class's name")
TABLE_BYTES = Limit(20 * MB, "bytes for an attribute table")
ATTRIBUTES = Limit(5_000, "attributes")
MAP_EXAMPLES = Limit(10_000, "examples on a map")

PAGE_CLASSES = Limit(20, "classes in the page")
PAGE_EXAMPLES = Limit(1_000, "examples in the page")
API_EXAMPLES = Limit(2_000, "examples in an API call")
BATCH = Limit(100, "pictures in a request")
UPLOAD_BYTES = Limit(400 * MB, "bytes for an upload")
REQUEST_BYTES = Limit(16 * MB, "bytes for a request")
HELD_BYTES = Limit(1_000 * MB, "bytes of uploads held at once")
REQUESTS_AT_ONCE = Limit(256, "requests at once")
SILENCE = Limit(30, "seconds of silence in a request")
STATIC_AT_ONCE = Limit(1_000, "requests for the page's own files at once")
LINK = Limit(80_000, "characters in a link")

ROOMS = Limit(200, "rooms at once")
SENDERS = Limit(200, "students in a room")
ROOM_PICTURES = Limit(5_000, "pictures sent to a room")
HELD_PICTURES = Limit(200, "pictures held for approval")
OUTBOX = Limit(50, "pictures waiting on a student's device")
SENDER_QUEUE = Limit(10, "pictures on their way from a student")
ROOM_QUEUE_BYTES = Limit(30 * MB, "bytes on their way to a teacher")
QUEUE_BYTES = Limit(200 * MB, "bytes on their way to all teachers")


def check_json(text: bytes, subject: str) -> None:
    """Before parsing, which takes a hundred bytes of memory for each small value."""
    JSON_VALUES.check(text.count(b","), subject)
