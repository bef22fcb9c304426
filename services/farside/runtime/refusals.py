"""The one list of refusal codes, and what each is called over HTTP and gRPC."""

# code: (HTTP status, gRPC status)
CODES = {
    "bad_request": (400, "INVALID_ARGUMENT"),
    "bad_options": (400, "INVALID_ARGUMENT"),
    "unknown_game": (400, "INVALID_ARGUMENT"),
    "unknown_player": (400, "INVALID_ARGUMENT"),
    "unauthenticated": (401, "UNAUTHENTICATED"),
    "forbidden": (403, "PERMISSION_DENIED"),
    "not_found": (404, "NOT_FOUND"),
    "wrong_method": (405, "UNIMPLEMENTED"),
    "conflict": (409, "ABORTED"),
    "already_done": (409, "ALREADY_EXISTS"),
    "not_your_turn": (409, "FAILED_PRECONDITION"),
    "not_started": (409, "FAILED_PRECONDITION"),
    "not_finished": (409, "FAILED_PRECONDITION"),
    "match_over": (409, "FAILED_PRECONDITION"),
    "paused": (409, "FAILED_PRECONDITION"),
    "too_large": (413, "INVALID_ARGUMENT"),
    "illegal_move": (422, "INVALID_ARGUMENT"),
    "rule_failed": (422, "FAILED_PRECONDITION"),
    "held": (423, "FAILED_PRECONDITION"),
    "too_many": (429, "RESOURCE_EXHAUSTED"),
    "slow_down": (429, "RESOURCE_EXHAUSTED"),
    "internal": (500, "INTERNAL"),
    "unavailable": (503, "UNAVAILABLE"),
}


class Refusal(Exception):
    """A call that was turned down. After "unavailable" its outcome is unknown; otherwise nothing changed."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def __reduce__(self) -> tuple[type["Refusal"], tuple[str, str]]:
        return Refusal, (self.code, self.message)

    @property
    def http_status(self) -> int:
        return CODES.get(self.code, CODES["internal"])[0]

    @property
    def grpc_status(self) -> str:
        return CODES.get(self.code, CODES["internal"])[1]


def unavailable(cause: str) -> Refusal:
    return Refusal("unavailable", f"{cause} Send it again.")


def no_such_match(match_id: str) -> Refusal:
    return Refusal("not_found", f"There is no match {match_id[:70]!r}.")
