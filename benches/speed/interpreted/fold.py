import sys
from collections.abc import Callable


def mix(total: int, n: int) -> int:
    return (total * 31 + n) % 1000003


def fold(step: Callable[[int, int], int], n: int) -> None:
    total = 0
    for i in range(n):
        total = step(total, i)
        sys.stdout.write(f"{total}\n")


fold(mix, int(input()))
