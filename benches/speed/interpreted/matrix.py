def sum_of_square(n: int) -> int:
    a = [cell % 17 for cell in range(n * n)]
    total = 0
    for cell in range(n * n):
        row, column = divmod(cell, n)
        for k in range(n):
            total += a[row * n + k] * a[k * n + column]
    return total


print(sum_of_square(int(input())))
