/* Targets for instances of folding, ordering, assembly and alignment. */
#include "fuzz/fuzz.h"

#include <math.h>
#include <string.h>

static const char *const chain_texts[] = {
    "HPHPPHHPHH\n\nh2 (PH)3 P4\n# a comment\n((HP)2H)2\n",
    ">first chain\r\nHPPH\r\nHHP\r\n>second\r\nH3(PH)2\r\n",
    ">DLUU\nHPPHH\n",
    NULL,
};

static void fold_briefly(const bioopt_env *env)
{
    bioopt_options *options = options_with(bioopt_fold_options_create, "effort=2000");
    bioopt_run *run = NULL;
    bioopt_folding *folding = NULL;
    double energy = NAN;
    double bound = NAN;
    assert_ok(bioopt_fold_start(env, options, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_fold_result(run, &folding));
    assert_ok(bioopt_folding_energy(folding, &energy, &bound, NULL));
    assert_true(bound <= energy);
    try_writing(bioopt_folding_format, folding, BIOOPT_FORMAT_JSON);
    bioopt_folding_destroy(folding);
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
}

/* A list checks its chains, so its last makes an environment. Its name is tried as a fold. */
static bioopt_status load_chains_with(const char *bytes, size_t size, const char *settings)
{
    bioopt_options *options = options_with(bioopt_hp_options_create, settings);
    bioopt_chains *chains = NULL;
    const bioopt_status status = bioopt_chains_parse(bytes, size, options, &chains);
    if (accepted(status)) {
        size_t count = 0;
        size_t length = 0;
        const char *name = NULL;
        const char *text = NULL;
        bioopt_env *env = NULL;
        bioopt_folding *folding = NULL;
        assert_ok(bioopt_chains_count(chains, &count));
        assert_ok(bioopt_chains_entry(chains, count - 1, &name, &text));
        assert_ok(bioopt_hp_create(text, options, &env));
        assert_ok(bioopt_hp_chain(env, &text, &length, NULL));
        assert_in_range(length, 1, BIOOPT_HP_MAX_LENGTH);
        assert_int_equal(strspn(text, "HP"), length);
        play_briefly(env);
        if (accepted(bioopt_folding_restore(env, &name, 1, -(double)length, 0, &folding))) {
            try_writing(bioopt_folding_format, folding, BIOOPT_FORMAT_TEXT);
            try_writing(bioopt_folding_format, folding, BIOOPT_FORMAT_PDB);
        }
        bioopt_folding_destroy(folding);
        bioopt_env_destroy(env);
    }
    bioopt_chains_destroy(chains);
    bioopt_options_destroy(options);
    return status;
}

static bioopt_status load_chains(const char *bytes, size_t size)
{
    load_chains_with(bytes, size, "hydrophobic=AVILM");
    return load_chains_with(bytes, size, "");
}

const fuzz_target chains_target = {"chains", load_chains, .texts = chain_texts};

static const char *const energy_texts[] = {
    "\tH\tP\nH\t-2.3\t-1\nP\t-1\t0\n",
    "Contact energies\r\n;Cys;Ala;Lys\r\nCys;-5,44;;\r\nAla;-3,5;-2,7;\r\nLys;1;0;0,12\r\n",
    "A,B,C\n-1,0,2\n,-3,1\n,,4\n",
    "H P\n-1 0 H\n0 0 P\n",
    NULL,
};

static bioopt_status load_energies(const char *bytes, size_t size)
{
    bioopt_options *options = options_with(bioopt_hp_options_create, "");
    const bioopt_status status = bioopt_hp_read_energies(options, as_file(bytes, size));
    bioopt_env *env = NULL;
    if (accepted(status)) {
        const char *pairs = NULL; /* such as "HH=-1,HP=0,PP=0" */
        assert_ok(bioopt_options_get(options, "energies", &pairs));
        const char a = pairs[0];
        const char b = strrchr(pairs, '=')[-1];
        assert_ok(bioopt_hp_create((char[]){a, b, b, a, a, b, 0}, options, &env));
        play_briefly(env);
        fold_briefly(env);
    }
    bioopt_env_destroy(env);
    bioopt_options_destroy(options);
    return status;
}

const fuzz_target energies_target = {"energies", load_energies, .texts = energy_texts};

static const char *const score_texts[] = {
    "0,3,1\n2,0,5.5\n-4,1,0\n",
    ";a;b;c\r\na;;1,5;2\r\nb;3;NA;4\r\nc;5;6;-\r\n",
    "NAME: four\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
    "1 0 0\n2 3 4.5\n3 1e1 2\n4 7 7\nEOF\n",
    "TYPE : TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : GEO\nNODE_COORD_SECTION\n"
    "1 38.24 20.42\n2 -39.57 26.15\n3 40.56 25.32\n",
    "TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
    "EDGE_WEIGHT_SECTION\n9999 1 2 3\n9999 4 5 6 9999\nEOF",
    "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
    "EDGE_WEIGHT_SECTION\n1 2 3\n4 5\n6\nDISPLAY_DATA_SECTION\n1 0 0\n",
    NULL,
};

static void assert_permutation(const bioopt_ordering *ordering)
{
    size_t count = 0;
    int32_t *order = NULL;
    bool *seen = NULL;
    assert_ok(bioopt_ordering_order(ordering, &count, NULL, NULL));
    assert_ok(ALLOC(order, count));
    assert_ok(ALLOC(seen, count));
    assert_ok(bioopt_ordering_order(ordering, NULL, order, NULL));
    for (size_t i = 0; i < count; i++) {
        assert_false(seen[order[i]]);
        seen[order[i]] = true;
    }
    memory_free(order);
    memory_free(seen);
}

static bioopt_status load_scores(const char *bytes, size_t size)
{
    bioopt_options *options = options_with(bioopt_order_options_create, "effort=2000");
    bioopt_run *run = NULL;
    bioopt_ordering *ordering = NULL;
    const bioopt_status status = bioopt_order_scores_parse_start(bytes, size, options, &run);
    if (accepted(status)) {
        assert_ok(bioopt_run_finish(run));
        assert_ok(bioopt_order_result(run, &ordering));
        assert_permutation(ordering);
        try_writing(bioopt_ordering_format, ordering, BIOOPT_FORMAT_TEXT);
        try_writing(bioopt_ordering_format, ordering, BIOOPT_FORMAT_JSON);
    }
    bioopt_ordering_destroy(ordering);
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
    return status;
}

const fuzz_target scores_target = {"scores", load_scores, .texts = score_texts};

static const char *const contig_texts[] = {
    ">contig_1 length=40 depth=7.5 circular=true\nGATTACAGGCTTAACCGTAG\nCTAGGATCCATTGCAAGTCA\n"
    ">two\nacgtnn\n",
    "H\tVN:Z:1.0\nS\ta\tACGTTGCA\tLN:i:8\tDP:f:3.5\nS\tb\tGCATT\nS\tc\tTTAAT\n"
    "L\ta\t+\tb\t+\t3M\nL\tb\t+\tc\t-\t3M\nL\tc\t+\tc\t+\t0M\nP\tp\ta+,b+\t*\n",
    NULL,
};

static bioopt_status write_fasta(const bioopt_contigs *contigs, bioopt_buffer **text)
{
    return bioopt_contigs_format(contigs, BIOOPT_FORMAT_FASTA, text);
}

static bioopt_status write_gfa(const bioopt_contigs *contigs, bioopt_buffer **text)
{
    return bioopt_contigs_format(contigs, BIOOPT_FORMAT_GFA, text);
}

static bioopt_status load_contigs(const char *bytes, size_t size)
{
    bioopt_contigs *loaded = NULL;
    bioopt_env *env = NULL;
    const bioopt_status status = bioopt_contigs_parse(bytes, size, &loaded);
    if (accepted(status)) {
        size_t count = 0;
        assert_ok(bioopt_contigs_shape(loaded, &count, NULL, NULL));
        /* An empty file is no FASTA, and FASTA drops a byte-order mark before a name. */
        if (count > 0 && !memmem(bytes, size, "\xEF\xBB\xBF", 3)) {
            assert_round_trip(contigs, write_fasta, loaded);
        }
        assert_round_trip(contigs, write_gfa, loaded);
        try_writing(bioopt_contigs_report, loaded, loaded, BIOOPT_FORMAT_JSON);
        if (accepted(bioopt_contigs_env(loaded, NULL, &env))) {
            play_briefly(env);
        }
    }
    bioopt_env_destroy(env);
    bioopt_contigs_destroy(loaded);
    return status;
}

const fuzz_target contigs_target = {"contigs", load_contigs, .texts = contig_texts};

static const char *const alignment_texts[] = {
    "A title\n>a first\nAC-GU\nNN\n; remark\n>a second\nac.g~ t?\n>#1\nACGGTRY",
    ">x\r\nACGTAC\r\n>x\r\n\r\n>\r\nAGT\r\n",
    "# STOCKHOLM 1.0\n#=GF ID family\n#=GS a DE the first\n\na AC-G\n#=GR a SS <<.>\nb A.UG\n"
    "#=GC SS_cons <..>\n\na UU\n#=GR a SS >.\nb U-\n#=GC SS_cons ..\n//\n",
    "CLUSTAL W (1.83) multiple sequence alignment\n\na  AC-G 3\nb  ACTG 4\n   ** *\n\n"
    "a  TT 5\nb  T- 5\n   *\n",
    NULL,
};

static void list_rows(const bioopt_alignment *alignment, bioopt_buffer *rows)
{
    size_t count = 0;
    size_t width = 0;
    assert_ok(bioopt_alignment_shape(alignment, &count, &width, NULL));
    for (size_t i = 0; i < count; i++) {
        char *row = buffer_reserve(rows, width + 1);
        assert_ok(bioopt_alignment_row(alignment, i, NULL, row));
        buffer_commit(rows, strlen(row));
        buffer_puts(rows, "\n");
    }
}

/* A format may refuse an alignment, or change its names, but never its rows. */
static void assert_rows_survive(const bioopt_alignment *alignment, bioopt_format format)
{
    bioopt_buffer *text = NULL;
    bioopt_alignment *parsed = NULL;
    bioopt_buffer before = {0};
    bioopt_buffer after = {0};
    if (accepted(bioopt_alignment_format(alignment, format, &text))) {
        assert_ok(bioopt_alignment_parse(text->bytes, text->size, &parsed));
        list_rows(alignment, &before);
        list_rows(parsed, &after);
        assert_same_bytes(&after, &before);
    }
    buffer_clear(&before);
    buffer_clear(&after);
    bioopt_alignment_destroy(parsed);
    bioopt_buffer_destroy(text);
}

static void align_again(const bioopt_alignment *alignment)
{
    bioopt_options *options = options_with(bioopt_align_options_create, "passes=1");
    bioopt_run *run = NULL;
    bioopt_alignment *aligned = NULL;
    assert_ok(bioopt_align_start(alignment, options, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_align_result(run, &aligned));
    assert_rows_survive(aligned, BIOOPT_FORMAT_STOCKHOLM);
    bioopt_alignment_destroy(aligned);
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
}

static bioopt_status load_alignment(const char *bytes, size_t size)
{
    bioopt_alignment *alignment = NULL;
    const bioopt_status status = bioopt_alignment_parse(bytes, size, &alignment);
    if (accepted(status)) {
        size_t count = 0;
        size_t width = 0;
        assert_rows_survive(alignment, BIOOPT_FORMAT_FASTA);
        assert_rows_survive(alignment, BIOOPT_FORMAT_STOCKHOLM);
        assert_rows_survive(alignment, BIOOPT_FORMAT_CLUSTAL);
        try_writing(bioopt_alignment_format, alignment, BIOOPT_FORMAT_JSON);
        assert_ok(bioopt_alignment_shape(alignment, &count, &width, NULL));
        if (count * width <= 24) { /* a larger one would slow the fuzzer */
            align_again(alignment);
        }
    }
    bioopt_alignment_destroy(alignment);
    return status;
}

const fuzz_target alignment_target = {"alignment", load_alignment, .texts = alignment_texts};

static const char *const puzzle_texts[] = {
    "{\"sequences\": [\"ACG\", \"CG\", \"AN\"], \"guides\": [\"A\", \"C-\", \"GT\", \"--\"],\n"
    " \"tokens\": 3, \"par\": 5}",
    "[{\"start\":[\"AC-\",\"C--\"],\"accepted_pair\":[[\"A\",\"-\"],[\"C\",\"G\"],[\"T\"]],"
    "\"solution\":[\"AC-\",\"-C-\"],\"id\":7,\"difficulty\":\"2\"},\n"
    " {\"assets\":[\"G\",\"T\"],\"accepted_pairs\":[\"GT\"],\"max_gap_count\":1.0}]",
    NULL,
};

static const char carved_text[] = ">a\nACGT-ACGTTGA\n>b\nAC-TTACG-TGA\n>c\nACGTTAC--TGA\n"
                                  ">d\nA-GTTACGTTG-\n>e\nACGT-ACGTTGA\n>f\n-CGTTACGT-GA\n";
static bioopt_alignment *carved;

/* A record with an origin, a solution and a front. */
static void prepare_puzzles(seed_list *seeds)
{
    bioopt_options *carving = options_with(bioopt_carve_options_create, "count=1 difficulty=1");
    bioopt_options *playing = options_with(bioopt_play_options_create, "front=1");
    bioopt_puzzles *puzzles = NULL;
    bioopt_puzzles *solved = NULL;
    bioopt_run *run = NULL;
    bioopt_buffer *text = NULL;
    assert_ok(bioopt_alignment_parse(carved_text, strlen(carved_text), &carved));
    assert_ok(bioopt_alignment_carve(carved, carving, &puzzles));
    assert_ok(bioopt_play_start(puzzles, playing, &run));
    assert_ok(bioopt_run_finish(run));
    assert_ok(bioopt_play_result(run, &solved));
    assert_ok(write_records(solved, &text));
    seeds_take(seeds, text);
    bioopt_run_destroy(run);
    bioopt_puzzles_destroy(solved);
    bioopt_puzzles_destroy(puzzles);
    bioopt_options_destroy(playing);
    bioopt_options_destroy(carving);
}

static void use_records(const bioopt_puzzles *records)
{
    bioopt_env *env = NULL;
    bioopt_puzzles *kept = NULL;
    bioopt_alignment *patched = NULL;
    assert_round_trip(puzzles, write_records, records);
    try_writing(bioopt_puzzles_format, records, 0, 1, BIOOPT_FORMAT_TEXT);
    try_writing(bioopt_puzzles_format, records, 0, 1, BIOOPT_FORMAT_TSV);
    assert_ok(bioopt_puzzles_env(records, 0, NULL, &env));
    play_briefly(env);
    accepted(bioopt_puzzles_filter(records, NULL, &kept));
    accepted(bioopt_alignment_patch(carved, records, NULL, &patched));
    bioopt_alignment_destroy(patched);
    bioopt_puzzles_destroy(kept);
    bioopt_env_destroy(env);
}

static bioopt_status load_puzzles(const char *bytes, size_t size)
{
    bioopt_env *env = NULL;
    bioopt_puzzles *records = NULL;
    if (accepted(bioopt_puzzle_parse(bytes, size, NULL, &env))) {
        try_writing(bioopt_puzzle_format, env, BIOOPT_FORMAT_JSON);
    }
    const bioopt_status status = bioopt_puzzles_parse(bytes, size, &records);
    if (accepted(status)) {
        use_records(records);
    }
    bioopt_puzzles_destroy(records);
    bioopt_env_destroy(env);
    return status;
}

const fuzz_target puzzles_target = {"puzzles", load_puzzles, puzzle_texts,
                                    .prepare = prepare_puzzles};
