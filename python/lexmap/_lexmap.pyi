from typing import TypeAlias, final

from ._convert import Matrix, StrPath

_Space: TypeAlias = tuple[list[str], Matrix]
_Settings: TypeAlias = tuple[StrPath | None, str, list[tuple[str, str]], StrPath | None, bool]
_Example: TypeAlias = tuple[str, str, list[tuple[int, int]]]
_Pair: TypeAlias = tuple[str, int, str, float, float, float | None, str, list[str], list[_Example]]
_Measured: TypeAlias = tuple[float, float, float, int]
_Part: TypeAlias = tuple[int, tuple[int, int], _Measured]

__version__: str

def run(
    settings: _Settings, source: _Space | None, target: _Space | None
) -> tuple[StrPath, str, str]: ...
def sweep(settings: _Settings) -> tuple[StrPath, str, str]: ...
def top_k(queries: Matrix, targets: Matrix, k: int, metric: str) -> tuple[bytes, bytes]: ...
def convert(
    dictionary: StrPath, output: StrPath, languages: tuple[str, str] | None, force: bool
) -> int: ...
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
        switches: tuple[bool, bool, bool, int],
        /,
    ) -> list[tuple[str, str, list[_Pair], list[str]]]: ...
    def induce(
        self, given: dict[str, object]
    ) -> tuple[
        list[_Pair],
        int,
        list[str],
        float | None,
        str | None,
        _Measured | None,
        list[str],
        _Part | None,
    ]: ...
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
