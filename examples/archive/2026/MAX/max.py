"""MAX: the largest of n numbers."""

input()
print(max(map(int, input().split())))
