/* UVa 1103: join black pixels, and take each glyph's holes from its Euler number. */
#include <stdio.h>
#include <string.h>

const char hex[] = "0123456789abcdef";
char black[200][200];
int parent[40000], euler[40000];

int root(int at) {
    while (parent[at] != at) {
        parent[at] = parent[parent[at]];
        at = parent[at];
    }
    return at;
}

void join(int a, int b) {
    a = root(a);
    b = root(b);
    if (a != b) euler[b] += euler[a];
    parent[a] = b;
    euler[b] -= 1;
}

int main(void) {
    int height, digits, n = 1;
    char line[64];
    while (scanf("%d %d", &height, &digits) == 2 && digits >= 1) {
        int width = digits * 4, counts[128] = {0};
        for (int row = 0; row < height; row++) {
            scanf("%s", line);
            for (int col = 0; col < width; col++) {
                int digit = strchr(hex, line[col >> 2]) - hex;
                int at = row * width + col;
                black[row][col] = (digit & 8 >> (col & 3)) != 0;
                if (!black[row][col]) continue;
                parent[at] = at;
                euler[at] = 1;
                int left = col > 0 && black[row][col - 1], up = row > 0 && black[row - 1][col];
                if (left) join(at, at - 1);
                if (up) join(at, at - width);
                if (left && up && black[row - 1][col - 1]) euler[root(at)] += 1;
            }
        }
        for (int row = 0; row < height; row++)
            for (int col = 0; col < width; col++) {
                int at = row * width + col;
                if (black[row][col] && parent[at] == at) counts[(int)"WAKJSD"[1 - euler[at]]]++;
            }
        printf("Case %d: ", n++);
        for (int letter = 'A'; letter <= 'W'; letter++)
            for (int i = 0; i < counts[letter]; i++) putchar(letter);
        puts("");
    }
}
