/* UVa 1103: label regions breadth first, and give each hole to the glyph above its first pixel. */
#include <stdio.h>
#include <stdlib.h>

int colour[202 * 202], label[202 * 202], queue[202 * 202], holes[6734];
char letters[6734];
int rows, cols;

void flood(int start, int mark) {
    const int down[4] = {0, 1, 0, -1}, right[4] = {1, 0, -1, 0};
    int head = 0, tail = 1;
    queue[0] = start;
    label[start] = mark;
    while (head < tail) {
        int at = queue[head++];
        for (int way = 0; way < 4; way++) {
            int row = at / cols + down[way], col = at % cols + right[way], next = row * cols + col;
            if (row < 0 || row >= rows || col < 0 || col >= cols) continue;
            if (label[next] != 0 || colour[next] != colour[start]) continue;
            label[next] = mark;
            queue[tail++] = next;
        }
    }
}

int compare(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

int main(void) {
    int height, digits, n = 0;
    char line[64];
    while (scanf("%d %d", &height, &digits) == 2 && height != 0) {
        int glyphs = 0;
        rows = height + 2;
        cols = 4 * digits + 2;
        for (int at = 0; at < rows * cols; at++) colour[at] = label[at] = 0;
        for (int row = 0; row < height; row++) {
            scanf("%s", line);
            for (int i = 0; i < digits; i++) {
                int digit = line[i] > '9' ? line[i] - 87 : line[i] - 48;
                for (int bit = 0; bit < 4; bit++)
                    colour[(row + 1) * cols + 4 * i + 4 - bit] = digit >> bit & 1;
            }
        }
        flood(0, -1);
        for (int at = cols; at < rows * cols; at++) {
            if (label[at] != 0) continue;
            if (colour[at] == 1) {
                holes[++glyphs] = 0;
                flood(at, glyphs);
            } else {
                holes[label[at - cols]]++;
                flood(at, -1);
            }
        }
        for (int i = 0; i < glyphs; i++) letters[i] = "WAKJSD"[holes[i + 1]];
        letters[glyphs] = 0;
        qsort(letters, glyphs, 1, compare);
        printf("Case %d: %s\n", ++n, letters);
    }
}
