#include <stdio.h>
int main(void) {
    for (int test = 1; test <= 2; test++) {
        char name[16];
        sprintf(name, "%d.inp", test);
        FILE *file = fopen(name, "w");
        fprintf(file, "%d 5000\n", test);
        fclose(file);
    }
    return 0;
}
