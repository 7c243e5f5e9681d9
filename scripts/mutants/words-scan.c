/* UVa 10010: try every cell and direction. */
#include <stdio.h>
#include <string.h>

char grid[50][51], word[51];
int rows, cols;
const int down[8] = {0, 1, 1, 1, 0, -1, -1, -1};
const int right[8] = {1, 1, 0, -1, -1, -1, 0, 1};

void lower(char *text) {
    for (int i = 0; text[i] != 0; i++)
        if (text[i] >= 'A' && text[i] <= 'Z') text[i] += 32;
}

int spells(int row, int col, int way, int length) {
    for (int i = 0; i < length; i++) {
        int r = row + i * down[way], c = col + i * right[way];
        if (r < 0 || r >= rows || c < 0 || c >= cols) return 0;
        if (grid[r][c] != word[i]) return 0;
    }
    return 1;
}

void find(void) {
    int length = strlen(word);
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++) {
            if (grid[row][col] != word[0]) continue;
            for (int way = 0; way < 8; way++)
                if (spells(row, col, way, length)) {
                    printf("%d %d\n", row + 1, col + 1);
                    return;
                }
        }
}

int main(void) {
    int cases, words;
    scanf("%d", &cases);
    for (int n = 0; n < cases; n++) {
        if (n > 0) putchar('\n');
        scanf("%d %d", &rows, &cols);
        for (int row = 0; row < rows; row++) {
            scanf("%s", grid[row]);
            lower(grid[row]);
        }
        scanf("%d", &words);
        while (words-- > 0) {
            scanf("%s", word);
            lower(word);
            find();
        }
    }
}
