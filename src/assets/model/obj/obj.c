/* The statements of an OBJ file. */
#include "assets/model/obj/obj.h"

#include <string.h>

#include "assets/model/obj/lines.h"
#include "base/text.h"

enum { MAX_SMOOTHING_GROUP = 1 << 29, SMOOTHING_OFF = 0, TOPOLOGIES = XRAST_TOPOLOGY_POINTS + 1 };

typedef enum index_kind { POSITION, UV, NORMAL, INDEX_KINDS } index_kind;

static const char *const INDEX_KEYWORDS[INDEX_KINDS] = {"v", "vt", "vn"};

typedef struct parser {
    xr_task *task, *scratch;
    xr_lines lines;
    xr_obj obj;
    uint32_t counts[INDEX_KINDS];
    /* A face may come before its vertices, so the highest indices are checked at the end. */
    uint32_t highest[INDEX_KINDS];
    xr_place highest_at[INDEX_KINDS];
    size_t index_count;
    uint32_t smoothing;
    uint32_t object, part; /* The latest `o`, and the part that faces now join; or XR_NO_PARENT. */
    xr_map materials, smoothing_groups; /* by name */
    xr_map groups;                      /* Of the latest object, by name. */
    xr_obj_material *material;          /* The latest, by topology. */
    xr_place first_unknown, first_not_drawn;
} parser;

static void count_element(parser *p, index_kind kind)
{
    xr_model_check_limit(p->task, p->lines.statement, ++p->counts[kind], XR_MODEL_MAX_VERTICES, "vertices");
}

/* Vertices that came before it without a colour are white. */
static void add_color(parser *p, const double *color)
{
    while (p->obj.colors.count < 4 * (p->obj.positions.count - 1)) {
        XR_PUSH(p->scratch, p->obj.colors, 1);
    }
    for (int i = 0; i < 4; i++) {
        XR_PUSH(p->scratch, p->obj.colors, (float)color[i]);
    }
}

/* v x y z [w | r g b [a]] */
static void parse_position(parser *p)
{
    double values[7] = {[6] = 1};
    const size_t count = xr_lines_read_numbers(&p->lines, values, 3, XR_COUNT(values));
    count_element(p, POSITION);
    XR_PUSH(p->scratch, p->obj.positions,
            xr_vec3_scale((xr_vec3){-values[0], values[1], values[2]}, p->obj.import->scale));
    if (count >= 6) {
        add_color(p, values + 3);
    }
}

/* vt u [v [w]] */
static void parse_uv(parser *p)
{
    double values[2] = {0, 0};
    xr_lines_read_numbers(&p->lines, values, 1, 2);
    count_element(p, UV);
    XR_PUSH(p->scratch, p->obj.uvs, (float)values[0]);
    XR_PUSH(p->scratch, p->obj.uvs, (float)values[1]);
}

/* vn x y z */
static void parse_normal(parser *p)
{
    double values[3];
    xr_lines_read_numbers(&p->lines, values, 3, 3);
    count_element(p, NORMAL);
    for (int i = 0; i < 3; i++) {
        XR_PUSH(p->scratch, p->obj.normals, (float)(i == 0 ? -values[i] : values[i]));
    }
}

static _Noreturn void fail_at_corner(const parser *p)
{
    xr_fail(p->task, xr_lines_place(&p->lines), "obj-syntax",
            "a face's corner is whole numbers written as 1, 1/2, 1//3 or 1/2/3");
}

static uint32_t resolve_index(parser *p, index_kind kind, bool from_end, uint32_t number)
{
    if (number == 0) {
        xr_fail(p->task, xr_lines_place(&p->lines), "bad-index", "OBJ counts from 1, so there is no index 0");
    }
    if (from_end && number > p->counts[kind]) {
        xr_fail(p->task, xr_lines_place(&p->lines), "bad-index",
                "this index counts back past the first '%s' line; there are only %u so far",
                INDEX_KEYWORDS[kind], (unsigned)p->counts[kind]);
    }
    if (!from_end && number > p->highest[kind]) {
        p->highest[kind] = number;
        p->highest_at[kind] = xr_lines_place(&p->lines);
    }
    return from_end ? p->counts[kind] + 1 - number : number;
}

/* 0 if there is none here. */
static uint32_t parse_index(parser *p, index_kind kind)
{
    const bool from_end = *p->lines.next == '-';
    const char *digits = p->lines.next + (from_end || *p->lines.next == '+');
    const char *at = digits;
    uint32_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        number = number <= XR_MODEL_MAX_VERTICES ? 10 * number + (uint32_t)(*at - '0') : number;
    }
    if (at == digits) {
        return 0;
    }
    const uint32_t index = resolve_index(p, kind, from_end, number);
    p->lines.next = at;
    return index;
}

/* corner = v ["/" [vt] ["/" [vn]]] */
static xr_obj_vertex parse_corner(parser *p, uint32_t smoothing, const xr_obj_material *material)
{
    uint32_t indices[INDEX_KINDS] = {parse_index(p, POSITION)};
    if (indices[POSITION] == 0) {
        fail_at_corner(p);
    }
    for (index_kind kind = UV; kind <= NORMAL && *p->lines.next == '/'; kind++) {
        p->lines.next++;
        indices[kind] = parse_index(p, kind);
    }
    if (!xr_lines_is_boundary(&p->lines, p->lines.next)) {
        fail_at_corner(p);
    }
    const uint32_t normal = p->obj.import->calculate_normals ? XR_OBJ_BY_ANGLE : indices[NORMAL];
    return (xr_obj_vertex){indices[POSITION], indices[UV], normal ? normal : smoothing, material->number - 1};
}

static void use_material(parser *p, const char *name)
{
    p->material = xr_map_get_name(&p->materials, name);
    if (!p->material) {
        xr_model_check_limit(p->task, p->lines.statement, p->materials.count, XR_MODEL_MAX_MATERIALS,
                             "materials");
        p->material = XR_NEW_ARRAY(p->scratch, xr_obj_material, TOPOLOGIES);
        for (int i = 0; i < TOPOLOGIES; i++) {
            p->material[i] =
                (xr_obj_material){.name = name, .topology = (xrast_topology)i, .used_at = p->lines.statement};
        }
        xr_map_put_name(p->scratch, &p->materials, name, p->material);
    }
}

static void add_corner(parser *p, xr_obj_face *face, const xr_obj_material *material)
{
    xr_obj *obj = &p->obj;
    XR_PUSH(p->scratch, obj->corners,
            xr_obj_vertex_number(p->scratch, &obj->set, parse_corner(p, face->smoothing, material)));
    face->corner_count++;
    const size_t triangles = p->index_count / 3 + (face->corner_count > 2 ? face->corner_count - 2 : 0);
    xr_model_check_limit(p->task, p->lines.statement, triangles, XR_MODEL_MAX_TRIANGLES, "triangles");
    xr_model_check_limit(p->task, p->lines.statement, obj->set.vertices.count, XR_MODEL_MAX_VERTICES,
                         "vertices");
}

static uint32_t add_part(parser *p, const char *name, uint32_t parent)
{
    xr_model_check_limit(p->task, p->lines.statement, p->obj.parts.count + 1, XR_MODEL_MAX_VERTICES,
                         "groups");
    XR_PUSH(
        p->task, p->obj.parts,
        (xr_named_part){.name = xr_string_copy(p->task, name), .parent = parent, .pose = XR_POSE_IDENTITY});
    return (uint32_t)p->obj.parts.count - 1;
}

/* o name */
static void parse_object(parser *p)
{
    if (p->obj.import->groups_only) {
        return;
    }
    p->object = p->part = add_part(p, xr_lines_read_name(&p->lines), XR_NO_PARENT);
    p->groups = (xr_map){0};
}

/* g name. A group lies under its object, and may be taken up again. */
static void parse_group(parser *p)
{
    const char *name = xr_lines_read_name(&p->lines);
    uint32_t *part = xr_map_get_name(&p->groups, name);
    if (!part) {
        part = xr_copy(p->scratch, &(uint32_t){add_part(p, name, p->object)}, sizeof *part);
        xr_map_put_name(p->scratch, &p->groups, name, part);
    }
    p->part = *part;
}

/* The corners of an `f`, `l` or `p`, of which there must be `least`. */
static void parse_element(parser *p, xrast_topology topology, uint32_t group, uint32_t least,
                          const char *need)
{
    xr_obj_material *material = &p->material[topology];
    if (material->number == 0) {
        XR_PUSH(p->scratch, p->obj.materials, material);
        material->number = (uint32_t)p->obj.materials.count;
    }
    if (p->part == XR_NO_PARENT) {
        p->part = add_part(p, "default", XR_NO_PARENT);
    }
    p->obj.parts.items[p->part].has_mesh = true;
    xr_obj_face face = {
        .smoothing = XR_OBJ_FIRST_SMOOTHING + group, .part = p->part, .offset = p->lines.statement.offset};
    while (xr_lines_has_more(&p->lines)) {
        add_corner(p, &face, material);
    }
    if (face.corner_count < least) {
        xr_fail(p->task, p->lines.statement, "obj-syntax", "%s or more, but this has %u", need,
                (unsigned)face.corner_count);
    }
    material->index_count += xr_obj_index_count(topology, face.corner_count);
    p->index_count += xr_obj_index_count(topology, face.corner_count);
    XR_PUSH(p->scratch, p->obj.faces, face);
}

/* f corner corner corner ... One that is not smoothed is a group of its own. */
static void parse_face(parser *p)
{
    const uint32_t group =
        p->smoothing == SMOOTHING_OFF ? MAX_SMOOTHING_GROUP + (uint32_t)p->obj.faces.count : p->smoothing;
    parse_element(p, XRAST_TOPOLOGY_TRIANGLES, group, 3, "a face needs 3 corners");
}

/* l corner corner ... */
static void parse_line(parser *p)
{
    parse_element(p, XRAST_TOPOLOGY_LINES, SMOOTHING_OFF, 2, "a line needs 2 vertices");
}

/* p corner ... */
static void parse_points(parser *p)
{
    parse_element(p, XRAST_TOPOLOGY_POINTS, SMOOTHING_OFF, 1, "'p' needs 1 vertex");
}

/* s off | number. Groups are renumbered from 2, after the one that faces are in before any such line. */
static void parse_smoothing(parser *p)
{
    xr_lines_has_more(&p->lines);
    xr_lines_read_word(&p->lines);
    const char *name = p->lines.word;
    if (strcmp(name, "off") == 0 || name[strspn(name, "0")] == '\0') {
        p->smoothing = SMOOTHING_OFF;
        return;
    }
    uint32_t *group = xr_map_get_name(&p->smoothing_groups, name);
    if (!group) {
        const size_t count = p->smoothing_groups.count;
        xr_model_check_limit(p->task, p->lines.statement, count + 1, XR_MODEL_MAX_VERTICES / 4,
                             "smoothing groups");
        group = xr_copy(p->scratch, &(uint32_t){(uint32_t)count + 2}, sizeof *group);
        xr_map_put_name(p->scratch, &p->smoothing_groups, xr_string_copy(p->scratch, name), group);
    }
    p->smoothing = *group;
}

static void parse_material_use(parser *p)
{
    use_material(p, xr_lines_read_name(&p->lines));
}

static void parse_library(parser *p)
{
    xr_mtl_load(&p->obj.library, xr_lines_read_name(&p->lines), p->lines.statement);
}

static void note_not_drawn(parser *p)
{
    if (!p->first_not_drawn.source) {
        p->first_not_drawn = p->lines.statement;
    }
}

static void note_unknown(parser *p)
{
    if (p->lines.word[0] == '1' && !p->first_unknown.source && p->obj.positions.count == 0) {
        xr_fail(p->task, p->lines.statement, "pasted-line-numbers",
                "an OBJ line starts with a keyword; if these are line numbers pasted from a web page, delete "
                "them");
    }
    if (!p->first_unknown.source) {
        p->first_unknown = p->lines.statement;
    }
}

static void parse_statement(parser *p)
{
    /* Those with no function change nothing in the picture. */
    static const struct {
        const char *keyword;
        void (*parse)(parser *p);
    } STATEMENTS[] = {
        {"f", parse_face},
        {"v", parse_position},
        {"vt", parse_uv},
        {"vn", parse_normal},
        {"s", parse_smoothing},
        {"usemtl", parse_material_use},
        {"mtllib", parse_library},
        {"l", parse_line},
        {"p", parse_points},
        {"curv", note_not_drawn},
        {"surf", note_not_drawn},
        {"g", parse_group},
        {"o", parse_object},
        {"mg", NULL},
        {"vp", NULL},
        {"cstype", NULL},
        {"deg", NULL},
        {"parm", NULL},
        {"curv2", NULL},
        {"trim", NULL},
        {"hole", NULL},
        {"end", NULL},
        {"usemap", NULL},
        {"maplib", NULL},
        {"lod", NULL},
        {"bevel", NULL},
        {"c_interp", NULL},
        {"d_interp", NULL},
        {"shadow_obj", NULL},
        {"trace_obj", NULL},
    };
    const char *word = p->lines.word;
    for (size_t i = 0; i < XR_COUNT(STATEMENTS); i++) {
        if (word[0] == STATEMENTS[i].keyword[0] && strcmp(word, STATEMENTS[i].keyword) == 0) {
            if (STATEMENTS[i].parse) {
                STATEMENTS[i].parse(p);
            }
            return;
        }
    }
    note_unknown(p);
}

static void check_whole_file(const parser *p)
{
    if (p->first_unknown.source && p->obj.faces.count == 0) {
        xr_fail(p->task, p->first_unknown, "obj-syntax",
                "this is no OBJ statement, and the file has no faces");
    }
    if (p->first_unknown.source) {
        xr_report(p->task->diagnostics, XRAST_SEVERITY_WARNING, p->first_unknown, "unknown-statement",
                  "this is no OBJ statement; such lines are skipped");
    }
    if (p->first_not_drawn.source) {
        xr_report(p->task->diagnostics, XRAST_SEVERITY_NOTE, p->first_not_drawn, "unsupported-feature",
                  "curves and free-form surfaces are not drawn");
    }
    for (index_kind kind = POSITION; kind < INDEX_KINDS; kind++) {
        if (p->highest[kind] > p->counts[kind]) {
            xr_fail(p->task, p->highest_at[kind], "bad-index",
                    "this index is past the last of the file's %u '%s' lines", (unsigned)p->counts[kind],
                    INDEX_KEYWORDS[kind]);
        }
    }
}

/* Some scanners write colours as bytes. */
static void scale_byte_colors(xr_obj *obj)
{
    float *colors = obj->colors.items;
    bool bytes = false;
    for (size_t i = 0; i < obj->colors.count; i++) {
        if (colors[i] > 255 || !(colors[i] >= 0) || colors[i] != (float)(int)colors[i]) {
            return;
        }
        bytes = bytes || colors[i] > 1;
    }
    for (size_t i = 0; bytes && i < obj->colors.count; i++) {
        colors[i] = i % 4 == 3 && colors[i] == 1 ? 1 : colors[i] / 255;
    }
}

xr_model xr_obj_read(xr_task *task, const xr_source *source, xr_model_files *files)
{
    xr_task scratch = xr_task_scratch(task);
    parser p = {.task = task,
                .scratch = &scratch,
                .lines = xr_lines_of(&scratch, source),
                .obj = {.source = source, .import = &files->import, .library.files = files},
                .object = XR_NO_PARENT,
                .part = XR_NO_PARENT,
                .smoothing = XR_OBJ_BY_ANGLE - XR_OBJ_FIRST_SMOOTHING};
    use_material(&p, "");
    while (xr_lines_next_statement(&p.lines)) {
        parse_statement(&p);
    }
    check_whole_file(&p);
    scale_byte_colors(&p.obj);
    const xr_model model = xr_obj_build(task, &scratch, &p.obj);
    xr_arena_destroy(scratch.arena);
    return model;
}
