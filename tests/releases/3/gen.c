#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int limit = atoi(words[1]), seed = atoi(words[count - 1]);
    printf("%d %d\n", seed % limit, seed / limit % limit);
    return 0;
}
