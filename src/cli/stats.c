#include "cli/stats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"

typedef struct counts {
    uint64_t draws;
    xrast_draw_stats work;
} counts;

/* One pass of one shader, as one camera draws it. */
typedef struct cli_stats_row {
    xrast_scene_draw first;
    counts sum;
} row;

static void add_counts(counts *sum, const counts *more)
{
    sum->draws += more->draws;
    sum->work.triangles += more->work.triangles;
    sum->work.fragments += more->work.fragments;
    sum->work.fragments_written += more->work.fragments_written;
}

static counts sum_rows(const row *rows, size_t count)
{
    counts sum = {0};
    for (size_t i = 0; i < count; i++) {
        add_counts(&sum, &rows[i].sum);
    }
    return sum;
}

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_passes(const xrast_scene_draw *a, const xrast_scene_draw *b)
{
    const int orders[] = {compare_sizes(a->camera, b->camera), compare_sizes(a->role, b->role),
                          strcmp(a->shader, b->shader), compare_sizes(a->pass, b->pass),
                          strcmp(a->pass_name, b->pass_name)};
    for (size_t i = 0; i < CLI_COUNT(orders); i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return 0;
}

static int by_pass(const void *a, const void *b)
{
    const xrast_scene_draw *left = &((const row *)a)->first;
    const xrast_scene_draw *right = &((const row *)b)->first;
    const int order = compare_passes(left, right);
    return order != 0 ? order : compare_sizes(left->number, right->number);
}

static int by_first_draw(const void *a, const void *b)
{
    const xrast_scene_draw *left = &((const row *)a)->first;
    const xrast_scene_draw *right = &((const row *)b)->first;
    const int order = left->camera != right->camera ? compare_sizes(left->camera, right->camera)
                                                    : compare_sizes(left->number, right->number);
    return order != 0 ? order : compare_passes(left, right);
}

static void merge_rows(cli_stats *stats)
{
    qsort(stats->rows, stats->count, sizeof(row), by_pass);
    size_t kept = 0;
    for (size_t i = 0; i < stats->count; i++) {
        if (kept > 0 && compare_passes(&stats->rows[kept - 1].first, &stats->rows[i].first) == 0) {
            add_counts(&stats->rows[kept - 1].sum, &stats->rows[i].sum);
        } else {
            stats->rows[kept++] = stats->rows[i];
        }
    }
    stats->count = kept;
    qsort(stats->rows, stats->count, sizeof(row), by_first_draw);
}

bool cli_stats_add_frame(cli_stats *stats, const cli_session *session, xrast_diagnostics *diagnostics)
{
    const size_t draw_count = cli_session_draw_count(session);
    if (draw_count == 0) {
        return true;
    }
    row *rows = realloc(stats->rows, (stats->count + draw_count) * sizeof *rows);
    if (!rows) {
        return cli_fail_out_of_memory(diagnostics);
    }
    stats->rows = rows;
    for (size_t number = 1; number <= draw_count; number++) {
        const xrast_scene_draw draw = xrast_scene_get_draw(session->scene, number);
        rows[stats->count++] = (row){.first = draw, .sum = {.draws = 1, .work = draw.stats}};
    }
    merge_rows(stats);
    return true;
}

void cli_stats_release(cli_stats *stats)
{
    free(stats->rows);
    *stats = (cli_stats){0};
}

/* How many rows, from this one on, belong to its camera. */
static size_t camera_row_count(const cli_stats *stats, size_t start)
{
    size_t end = start;
    while (end < stats->count && stats->rows[end].first.camera == stats->rows[start].first.camera) {
        end++;
    }
    return end - start;
}

static void print_counts(FILE *stream, counts sum)
{
    fprintf(stream, "%6" PRIu64 " %11" PRIu64 " %11" PRIu64 " %11" PRIu64 "  ", sum.draws, sum.work.triangles,
            sum.work.fragments, sum.work.fragments_written);
}

static void print_pass(FILE *stream, const row *pass)
{
    const xrast_scene_draw *draw = &pass->first;
    print_counts(stream, pass->sum);
    fputs("  ", stream);
    cli_print_name(stream, draw->shader);
    fprintf(stream, ", pass %zu%s", draw->pass, *draw->pass_name ? " " : "");
    cli_print_name(stream, draw->pass_name);
    if (draw->role != XRAST_ROLE_OBJECT) {
        fprintf(stream, " (%s)", xrast_draw_role_name(draw->role));
    }
    fprintf(stream, ", from draw %zu\n", draw->number);
}

void cli_stats_print(const cli_stats *stats, FILE *stream)
{
    fputs(" draws   triangles   fragments     written\n", stream);
    for (size_t start = 0, count = 0; start < stats->count; start += count) {
        const row *rows = &stats->rows[start];
        count = camera_row_count(stats, start);
        print_counts(stream, sum_rows(rows, count));
        cli_print_name(stream, rows->first.camera_name);
        fputc('\n', stream);
        for (size_t i = 0; i < count; i++) {
            print_pass(stream, &rows[i]);
        }
    }
    print_counts(stream, sum_rows(stats->rows, stats->count));
    fputs("total\n", stream);
}

static void print_json_counts(cli_json *json, counts sum)
{
    cli_json_integer(json, "draws", (int64_t)sum.draws);
    cli_json_integer(json, "triangles", (int64_t)sum.work.triangles);
    cli_json_integer(json, "fragments", (int64_t)sum.work.fragments);
    cli_json_integer(json, "fragments_written", (int64_t)sum.work.fragments_written);
}

static void print_json_pass(cli_json *json, const row *pass)
{
    cli_json_begin_object(json, NULL);
    cli_json_string(json, "shader", pass->first.shader);
    cli_json_integer(json, "pass", (int64_t)pass->first.pass);
    cli_json_string(json, "pass_name", pass->first.pass_name);
    cli_json_string(json, "role", xrast_draw_role_name(pass->first.role));
    cli_json_integer(json, "first_draw", (int64_t)pass->first.number);
    print_json_counts(json, pass->sum);
    cli_json_end_object(json);
}

static void print_json_camera(cli_json *json, const row *rows, size_t count)
{
    cli_json_begin_object(json, NULL);
    cli_json_integer(json, "camera", (int64_t)rows->first.camera);
    cli_json_string(json, "name", rows->first.camera_name);
    print_json_counts(json, sum_rows(rows, count));
    cli_json_begin_array(json, "passes");
    for (size_t i = 0; i < count; i++) {
        print_json_pass(json, &rows[i]);
    }
    cli_json_end_array(json);
    cli_json_end_object(json);
}

void cli_stats_print_json(const cli_stats *stats, cli_json *json, const char *key)
{
    cli_json_begin_object(json, key);
    print_json_counts(json, sum_rows(stats->rows, stats->count));
    cli_json_begin_array(json, "cameras");
    for (size_t start = 0, count = 0; start < stats->count; start += count) {
        count = camera_row_count(stats, start);
        print_json_camera(json, &stats->rows[start], count);
    }
    cli_json_end_array(json);
    cli_json_end_object(json);
}
