/* UVa 10010: list each letter's cells, in a grid with a border of blanks. */
#include <stdio.h>
#include <string.h>

#define STRIDE 52

char cells[52 * STRIDE];
short places[26][2500];
int counts[26];

int starts_at(int at, const char *word) {
    for (int down = -1; down <= 1; down++)
        for (int right = -1; right <= 1; right++) {
            int step = down * STRIDE + right, i = 1;
            if (step == 0) continue;
            while (word[i] && cells[at + i * step] == (word[i] | 32)) i++;
            if (!word[i]) return 1;
        }
    return 0;
}

int main(void) {
    int cases, rows, cols, words;
    char line[64];
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &rows, &cols);
        for (int i = 0; i < 26; i++) counts[i] = 0;
        memset(cells, 0, sizeof cells);
        for (int row = 1; row <= rows; row++) {
            scanf("%s", line);
            for (int col = 1; col <= cols; col++) {
                int at = row * STRIDE + col, letter = (line[col - 1] | 32) - 'a';
                cells[at] = 'a' + letter;
                places[letter][counts[letter]++] = at;
            }
        }
        scanf("%d", &words);
        for (int n = 0; n < words; n++) {
            scanf("%s", line);
            int letter = (line[0] | 32) - 'a', i = 0;
            while (i < counts[letter] && !starts_at(places[letter][i], line)) i++;
            printf("%d %d\n", places[letter][i] / STRIDE, places[letter][i] % STRIDE);
        }
        if (cases > 0) puts("");
    }
}
