def primes_below(n: int) -> int:
    crossed = [0] * n
    count = 0
    for i in range(2, n):
        if crossed[i] == 0:
            count += 1
            for j in range(i * i, n, i):
                crossed[j] = 1
    return count


print(primes_below(int(input())))
