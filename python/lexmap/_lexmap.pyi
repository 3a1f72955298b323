from typing import TypeAlias, final

from ._convert import Matrix, StrPath

_Space: TypeAlias = tuple[list[str], Matrix]
_Settings: TypeAlias = tuple[StrPath | None, str, list[tuple[str, str]], StrPath | None]
_Pair: TypeAlias = tuple[str, int, str, float, float, float | None, str]
_Measured: TypeAlias = tuple[float, float, float, int]

__version__: str

def run(
    settings: _Settings, source: _Space | None, target: _Space | None
) -> tuple[StrPath, str, str]: ...
def sweep(settings: _Settings) -> tuple[StrPath, str, str]: ...
def top_k(queries: Matrix, targets: Matrix, k: int, metric: str) -> tuple[bytes, bytes]: ...
def main(arguments: list[str]) -> int: ...

@final
class Run:
    def __new__(
        cls,
        folder: StrPath,
        languages: tuple[str, str] | None,
        source: StrPath | _Space | None,
        target: StrPath | _Space | None,
    ) -> Run: ...
    def translate(
        self,
        words: list[str],
        k: int,
        threshold: float | None,
        switches: tuple[bool, bool, bool],
        /,
    ) -> list[tuple[str, str, list[_Pair], list[str]]]: ...
    def induce(
        self, given: dict[str, object]
    ) -> tuple[list[_Pair], int, list[str], float | None, str | None, _Measured | None]: ...
    def add_reviews(self, sheet: StrPath) -> None: ...
    def review(self, sheet: StrPath, given: dict[str, object]) -> int: ...
    def transform(self, vectors: Matrix, side: str) -> Matrix: ...

@final
class Mapper:
    def __new__(cls, bytes: bytes) -> Mapper: ...
    @staticmethod
    def fit(settings: str, x: Matrix, y: Matrix) -> Mapper: ...
    def transform(self, vectors: Matrix, side: str) -> Matrix: ...
    def predict(self, vectors: Matrix) -> Matrix: ...
