/* UVa 1103: recursive flood fills, in an image with a white margin. */
#include <stdio.h>
#include <string.h>

char pixels[202][202], line[51];
int height, width, holes;

void erase_white(int row, int col) {
    if (row < 0 || row > height + 1 || col < 0 || col > width + 1) return;
    if (pixels[row][col] != 0) return;
    pixels[row][col] = 2;
    erase_white(row - 1, col);
    erase_white(row + 1, col);
    erase_white(row, col - 1);
    erase_white(row, col + 1);
}

void erase_black(int row, int col) {
    if (pixels[row][col] == 0) {
        holes++;
        erase_white(row, col);
    }
    if (pixels[row][col] != 1) return;
    pixels[row][col] = 2;
    erase_black(row - 1, col);
    erase_black(row + 1, col);
    erase_black(row, col - 1);
    erase_black(row, col + 1);
}

int main(void) {
    const int order[6] = {1, 5, 3, 2, 4, 0};
    for (int n = 1; scanf("%d %d", &height, &width) == 2 && height > 0; n++) {
        int counts[6] = {0};
        width *= 4;
        for (int row = 0; row < height + 2; row++) memset(pixels[row], 0, width + 2);
        for (int row = 1; row <= height; row++) {
            scanf("%s", line);
            for (int col = 0; col < width; col++) {
                int digit = line[col / 4];
                digit = digit <= '9' ? digit - '0' : digit - 'a' + 10;
                pixels[row][col + 1] = digit >> (3 - col % 4) & 1;
            }
        }
        erase_white(0, 0);
        for (int row = 1; row <= height; row++)
            for (int col = 1; col <= width; col++)
                if (pixels[row][col] == 1) {
                    holes = 0;
                    erase_black(row, col);
                    counts[holes]++;
                }
        printf("Case %d: ", n);
        for (int i = 0; i < 6; i++)
            while (counts[order[i]]-- > 0) putchar("WAKJSD"[order[i]]);
        putchar('\n');
    }
}
