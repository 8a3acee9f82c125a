// The deepest nesting, or -1 if the brackets do not match. Wrong: only counts them. Slow: seeks each one's partner.
#include <stdio.h>
char s[300001];
int main(void) {
    scanf("%s", s);
    int depth = 0, deepest = 0, is_broken = 0;
    for (int i = 0; s[i]; i++) {
        depth += s[i] == '(' ? 1 : -1;
        if (depth > deepest) deepest = depth;
        if (!WRONG && depth < 0) is_broken = 1;
        if (SLOW && s[i] == '(') {
            int open = 1;
            for (int j = i + 1; s[j] && open; j++) open += s[j] == '(' ? 1 : -1;
            is_broken |= open > 0;
        }
    }
    printf("%d\n", is_broken || depth ? -1 : deepest);
}
