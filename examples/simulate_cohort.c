/* Simulates a small sequencing study with a known answer, the same on every run.
 *
 * Every sample expresses the same random transcripts, each at a level that varies from sample to
 * sample. One of them, the marker, is more abundant in cases than in controls. Depth varies
 * fourfold, and reads come from either strand, with errors.
 *
 * Into an existing folder go a FASTQ file a sample, the sheets train.tsv and new.tsv, and
 * marker.fa. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRANSCRIPTS = 40, TRANSCRIPT_LENGTH = 300, MARKER = 0 };
enum { READ_LENGTH = 100, LEAST_READS = 1500, TRAINING_SAMPLES = 30, NEW_SAMPLES = 6 };

static const double marker_fold_change = 6;
static const double biological_deviation = 0.3; /* of the logarithm of a level */
static const double error_rate = 0.003;
static const char bases[] = "ACGT"; /* base b pairs with base 3 - b */

typedef struct {
    const char *folder;
    uint64_t random;
    unsigned char transcripts[TRANSCRIPTS][TRANSCRIPT_LENGTH];
    double typical_levels[TRANSCRIPTS];
} study;

/* Uniform on (0, 1), from the high bits of a linear congruential generator. */
static double uniform(study *s)
{
    s->random = s->random * 6364136223846793005U + 1442695040888963407U;
    return ((double)(s->random >> 12) + 0.5) * 0x1p-52;
}

static int below(study *s, int bound)
{
    return (int)(uniform(s) * bound);
}

static double log_normal(study *s, double deviation)
{
    const double radius = sqrt(-2 * log(uniform(s)));
    return exp(deviation * radius * cos(2 * acos(-1) * uniform(s)));
}

static FILE *create(const study *s, const char *name, const char *extension)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.%s", s->folder, name, extension);
    FILE *file = fopen(path, "w");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static void finish(const study *s, FILE *file)
{
    if (ferror(file) || fclose(file) != 0) {
        perror(s->folder);
        exit(EXIT_FAILURE);
    }
}

static void write_read(study *s, FILE *file, int number, const unsigned char *transcript)
{
    const unsigned char *fragment = transcript + below(s, TRANSCRIPT_LENGTH - READ_LENGTH + 1);
    const bool reversed = below(s, 2);
    char read[READ_LENGTH + 1] = "";
    char quality[READ_LENGTH + 1] = "";
    memset(quality, 'I', READ_LENGTH);
    for (int i = 0; i < READ_LENGTH; i++) {
        const int base = reversed ? 3 - fragment[READ_LENGTH - 1 - i] : fragment[i];
        const int error = uniform(s) < error_rate ? 1 + below(s, 3) : 0;
        read[i] = bases[(base + error) % 4];
    }
    fprintf(file, "@read%d\n%s\n+\n%s\n", number, read, quality);
}

static void write_sample(study *s, const char *name, bool is_case)
{
    double cumulative[TRANSCRIPTS];
    double total = 0;
    for (int t = 0; t < TRANSCRIPTS; t++) {
        const double effect = is_case && t == MARKER ? marker_fold_change : 1;
        total += s->typical_levels[t] * effect * log_normal(s, biological_deviation);
        cumulative[t] = total;
    }
    FILE *file = create(s, name, "fastq");
    const int reads = (int)(LEAST_READS * pow(4, uniform(s)));
    for (int number = 1; number <= reads; number++) {
        const double pick = total * uniform(s);
        int t = 0;
        while (t < TRANSCRIPTS - 1 && cumulative[t] < pick) {
            t++;
        }
        write_read(s, file, number, s->transcripts[t]);
    }
    finish(s, file);
}

static void write_cohort(study *s, const char *cohort, int samples)
{
    FILE *sheet = create(s, cohort, "tsv");
    fputs("sample\tclass\treads\n", sheet);
    for (int i = 0; i < samples; i++) {
        const bool is_case = i % 2;
        char name[32];
        snprintf(name, sizeof name, "%s%02d", cohort, i + 1);
        write_sample(s, name, is_case);
        fprintf(sheet, "%s\t%s\t%s.fastq\n", name, is_case ? "case" : "control", name);
    }
    finish(s, sheet);
}

static void write_marker(const study *s)
{
    FILE *file = create(s, "marker", "fa");
    fputs(">marker\n", file);
    for (int i = 0; i < TRANSCRIPT_LENGTH; i++) {
        fputc(bases[s->transcripts[MARKER][i]], file);
    }
    fputc('\n', file);
    finish(s, file);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: simulate_cohort FOLDER\n", stderr);
        return 2;
    }
    study s = {.folder = argv[1], .random = 1};
    for (int t = 0; t < TRANSCRIPTS; t++) {
        s.typical_levels[t] = t == MARKER ? 0.5 : log_normal(&s, 0.8);
        for (int i = 0; i < TRANSCRIPT_LENGTH; i++) {
            s.transcripts[t][i] = (unsigned char)below(&s, 4);
        }
    }
    write_marker(&s);
    write_cohort(&s, "train", TRAINING_SAMPLES);
    write_cohort(&s, "new", NEW_SAMPLES);
    return 0;
}
