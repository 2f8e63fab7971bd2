"""The Classroom tab's routes. With its code in the path, a room can stay on one replica."""

from ..server.routes import Endpoint
from .addresses import qr_code
from .rooms import Rooms, room_code


def endpoints(rooms: Rooms) -> dict[str, Endpoint]:
    return {
        "qr": Endpoint(qr_code),
        "room-code": Endpoint(room_code),
        "prototypes": Endpoint(rooms.prototypes, pool="quick"),
        "room/{code}/host": Endpoint(rooms.host, pool="relay"),
        "room/{code}/close": Endpoint(rooms.close, pool="relay"),
        "room/{code}/attend": Endpoint(rooms.attend, pool="relay"),
        "room/{code}/send": Endpoint(rooms.send, pool="quick"),
        "room/{code}/decide": Endpoint(rooms.predict, pool="quick"),
        "room/{code}/frame": Endpoint(rooms.follow, pool="live"),
        "room/{code}/why": Endpoint(rooms.explain),
    }
