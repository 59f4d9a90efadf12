def median(n: int) -> int:
    a = [0] * n
    value = 1
    for j in range(n):
        value = value * 48271 % 2147483647
        while j > 0 and a[j - 1] > value:
            a[j] = a[j - 1]
            j -= 1
        a[j] = value
    return a[n // 2]


print(median(int(input())))
