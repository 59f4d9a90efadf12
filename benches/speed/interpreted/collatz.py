def total_steps(limit: int) -> int:
    steps = 0
    for n in range(1, limit):
        while n != 1:
            n = n // 2 if n % 2 == 0 else 3 * n + 1
            steps += 1
    return steps


print(total_steps(int(input())))
