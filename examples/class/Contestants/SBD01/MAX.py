"""Right, with the standard streams."""

input()
print(max(map(int, input().split())))
