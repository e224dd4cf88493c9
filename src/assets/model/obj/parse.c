/* The statements of an OBJ file. `v`, `vt` and `vn` add to three lists, and the corners of a face are indices
 * into those. `usemtl`, `s`, `o` and `g` each set something for all the faces that follow. */
#include "assets/model/obj/obj.h"
#include "base/text.h"

/* The file's smoothing groups are numbered below MAX_SMOOTHING_GROUP, and each flat face gets one above
 * it. */
enum { MAX_SMOOTHING_GROUP = 1 << 29, SMOOTHING_OFF = 0, TOPOLOGIES = XRAST_TOPOLOGY_POINTS + 1 };

typedef enum index_kind { POSITION, UV, NORMAL, INDEX_KINDS } index_kind;

static const char *const INDEX_KEYWORDS[INDEX_KINDS] = {"v", "vt", "vn"};

typedef struct obj_parser {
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
    xr_obj_submesh *submeshes;          /* The latest material's, by topology. */
    xr_place first_unknown, first_not_drawn;
} obj_parser;

static void check_limit(const obj_parser *p, size_t count, size_t limit, const char *things)
{
    xr_model_check_limit(p->task, p->lines.statement, count, limit, things);
}

/* Vertices that came before it without a colour are white. */
static void add_color(obj_parser *p, const double *color)
{
    while (p->obj.colors.count < 4 * (p->obj.positions.count - 1)) {
        XR_PUSH(p->scratch, p->obj.colors, 1);
    }
    for (int i = 0; i < 4; i++) {
        XR_PUSH(p->scratch, p->obj.colors, (float)color[i]);
    }
}

/* v x y z [w | r g b [a]]. Unity negates x, since its space is left-handed. */
static void parse_position(obj_parser *p)
{
    double values[7] = {[6] = 1};
    const size_t count = xr_lines_read_numbers(&p->lines, values, 3, XR_COUNT(values));
    check_limit(p, ++p->counts[POSITION], XR_MODEL_MAX_VERTICES, "vertices");
    XR_PUSH(p->scratch, p->obj.positions,
            xr_vec3_scale((xr_vec3){-values[0], values[1], values[2]}, p->obj.reader->import.scale));
    if (count >= 6) {
        add_color(p, values + 3);
    }
}

/* vt u [v [w]] */
static void parse_uv(obj_parser *p)
{
    double values[2] = {0, 0};
    xr_lines_read_numbers(&p->lines, values, 1, 2);
    check_limit(p, ++p->counts[UV], XR_MODEL_MAX_VERTICES, "vertices");
    XR_PUSH(p->scratch, p->obj.uvs, (float)values[0]);
    XR_PUSH(p->scratch, p->obj.uvs, (float)values[1]);
}

/* vn x y z */
static void parse_normal(obj_parser *p)
{
    double values[3];
    xr_lines_read_numbers(&p->lines, values, 3, 3);
    check_limit(p, ++p->counts[NORMAL], XR_MODEL_MAX_VERTICES, "vertices");
    for (int i = 0; i < 3; i++) {
        XR_PUSH(p->scratch, p->obj.normals, (float)(i == 0 ? -values[i] : values[i]));
    }
}

static _Noreturn void fail_at_corner(const obj_parser *p)
{
    xr_fail(p->task, xr_lines_place(&p->lines), "obj-syntax",
            "a face's corner is whole numbers written as 1, 1/2, 1//3 or 1/2/3");
}

/* A negative index counts back from the latest line of its kind. */
static uint32_t resolve_index(obj_parser *p, index_kind kind, bool from_end, uint32_t number)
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

/* 0 if there is none here. A number past the limit stops growing, so it cannot overflow. */
static uint32_t parse_index(obj_parser *p, index_kind kind)
{
    const bool from_end = *p->lines.next == '-';
    const char *digits = p->lines.next + (from_end || *p->lines.next == '+');
    const char *at = digits;
    uint32_t number = 0;
    for (; xr_is_digit(*at); at++) {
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
static xr_obj_vertex parse_corner(obj_parser *p, uint32_t smoothing, uint32_t submesh)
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
    const uint32_t normal = p->obj.reader->import.calculate_normals ? XR_OBJ_BY_ANGLE : indices[NORMAL];
    return (xr_obj_vertex){indices[POSITION], indices[UV], normal ? normal : smoothing, submesh};
}

/* A material's submeshes join the model only when they get a face. */
static void use_material(obj_parser *p, const char *name)
{
    p->submeshes = xr_map_get_name(&p->materials, name);
    if (!p->submeshes) {
        check_limit(p, p->materials.count, XR_MODEL_MAX_MATERIALS, "materials");
        p->submeshes = XR_NEW_ARRAY(p->scratch, xr_obj_submesh, TOPOLOGIES);
        for (int i = 0; i < TOPOLOGIES; i++) {
            p->submeshes[i] =
                (xr_obj_submesh){.name = name, .topology = (xrast_topology)i, .used_at = p->lines.statement};
        }
        xr_map_put_name(p->scratch, &p->materials, name, p->submeshes);
    }
}

static uint32_t add_part(obj_parser *p, const char *name, uint32_t parent)
{
    check_limit(p, p->obj.parts.count + 1, XR_MODEL_MAX_VERTICES, "groups");
    XR_PUSH(
        p->task, p->obj.parts,
        (xr_named_part){.name = xr_string_copy(p->task, name), .parent = parent, .pose = XR_POSE_IDENTITY});
    return (uint32_t)p->obj.parts.count - 1;
}

/* o name */
static void parse_object(obj_parser *p)
{
    if (p->obj.reader->import.groups_only) {
        return;
    }
    p->object = p->part = add_part(p, xr_lines_read_name(&p->lines), XR_NO_PARENT);
    p->groups = (xr_map){0};
}

/* g name. A group lies under its object, and may be taken up again. */
static void parse_group(obj_parser *p)
{
    const char *name = xr_lines_read_name(&p->lines);
    const size_t before = p->groups.count;
    uint32_t *part = xr_map_slot_name(p->scratch, &p->groups, name, sizeof *part);
    if (p->groups.count > before) {
        *part = add_part(p, name, p->object);
    }
    p->part = *part;
}

static void add_to_range(obj_parser *p, xr_obj_submesh *submesh, uint32_t index_count)
{
    if (p->part == XR_NO_PARENT) {
        p->part = add_part(p, "default", XR_NO_PARENT);
    }
    p->obj.parts.items[p->part].has_mesh = true;
    if (submesh->ranges.count == 0 || submesh->ranges.items[submesh->ranges.count - 1].part != p->part) {
        XR_PUSH(p->task, submesh->ranges,
                (xr_part_range){.part = p->part, .order = p->lines.statement.offset});
    }
    submesh->ranges.items[submesh->ranges.count - 1].index_count += index_count;
    submesh->index_count += index_count;
    p->index_count += index_count;
}

/* The corners of an `f`, `l` or `p`. Each triangle, line or point takes `least` of them, and each further
 * corner makes one more. */
static void parse_face(obj_parser *p, xrast_topology topology, uint32_t group, uint32_t least,
                       const char *need)
{
    xr_obj *obj = &p->obj;
    xr_obj_submesh *submesh = &p->submeshes[topology];
    if (submesh->number == 0) {
        XR_PUSH(p->scratch, obj->submeshes, submesh);
        submesh->number = (uint32_t)obj->submeshes.count;
    }
    uint32_t size = 0;
    while (xr_lines_has_more(&p->lines)) {
        const xr_obj_vertex vertex = parse_corner(p, XR_OBJ_FIRST_SMOOTHING + group, submesh->number - 1);
        XR_PUSH(p->scratch, obj->corners, xr_obj_vertex_number(p->scratch, &obj->set, vertex));
        obj->has_angle_smoothing |= vertex.normal == XR_OBJ_BY_ANGLE;
        size++;
        check_limit(p, p->index_count / 3 + (size > 2 ? size - 2 : 0), XR_MODEL_MAX_TRIANGLES, "triangles");
        check_limit(p, obj->set.vertices.count, XR_MODEL_MAX_VERTICES, "vertices");
    }
    if (size < least) {
        xr_fail(p->task, p->lines.statement, "obj-syntax", "%s or more, but this has %u", need,
                (unsigned)size);
    }
    add_to_range(p, submesh, least * (size - least + 1));
    XR_PUSH(p->scratch, obj->sizes, size);
    XR_PUSH(p->scratch, obj->offsets, p->lines.statement.offset);
}

/* s off | number. Groups are renumbered from 2, after the one that faces are in before any such line. */
static void parse_smoothing(obj_parser *p)
{
    xr_lines_read_word(&p->lines);
    const char *name = p->lines.word;
    if (strcmp(name, "off") == 0 || name[strspn(name, "0")] == '\0') {
        p->smoothing = SMOOTHING_OFF;
        return;
    }
    uint32_t *group = xr_map_slot_name(p->scratch, &p->smoothing_groups, name, sizeof *group);
    check_limit(p, p->smoothing_groups.count, XR_MODEL_MAX_VERTICES / 4, "smoothing groups");
    *group = *group ? *group : (uint32_t)p->smoothing_groups.count + 1;
    p->smoothing = *group;
}

/* Any statement that adds nothing to the picture. Only the first of each kind that deserves a message is
 * noted, so that a large file gets one message and not thousands. */
static void skip_statement(obj_parser *p)
{
    static const char *const HARMLESS[] = {"mg",    "vp",       "cstype",   "deg",        "parm",     "curv2",
                                           "trim",  "hole",     "end",      "usemap",     "maplib",   "lod",
                                           "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
    const xr_lines *lines = &p->lines;
    if (xr_lines_word_is(lines, "curv") || xr_lines_word_is(lines, "surf")) {
        p->first_not_drawn = p->first_not_drawn.source ? p->first_not_drawn : lines->statement;
    } else if (!p->first_unknown.source &&
               xr_index_of(lines->word, XR_WORDS(HARMLESS)) == XR_COUNT(HARMLESS)) {
        p->first_unknown = lines->statement;
        if (p->obj.positions.count == 0) {
            xr_refuse_pasted_line_numbers(p->task, lines->statement);
        }
    }
}

static void parse_statement(obj_parser *p)
{
    xr_lines *lines = &p->lines;
    if (xr_lines_word_is(lines, "f")) {
        /* A face that is not smoothed is a group of its own. */
        const uint32_t own = MAX_SMOOTHING_GROUP + (uint32_t)p->obj.sizes.count;
        parse_face(p, XRAST_TOPOLOGY_TRIANGLES, p->smoothing == SMOOTHING_OFF ? own : p->smoothing, 3,
                   "a face needs 3 corners");
    } else if (xr_lines_word_is(lines, "v")) {
        parse_position(p);
    } else if (xr_lines_word_is(lines, "vt")) {
        parse_uv(p);
    } else if (xr_lines_word_is(lines, "vn")) {
        parse_normal(p);
    } else if (xr_lines_word_is(lines, "s")) {
        parse_smoothing(p);
    } else if (xr_lines_word_is(lines, "l")) {
        parse_face(p, XRAST_TOPOLOGY_LINES, SMOOTHING_OFF, 2, "a line needs 2 vertices");
    } else if (xr_lines_word_is(lines, "p")) {
        parse_face(p, XRAST_TOPOLOGY_POINTS, SMOOTHING_OFF, 1, "'p' needs 1 vertex");
    } else if (xr_lines_word_is(lines, "g")) {
        parse_group(p);
    } else if (xr_lines_word_is(lines, "o")) {
        parse_object(p);
    } else if (xr_lines_word_is(lines, "usemtl")) {
        use_material(p, xr_lines_read_name(lines));
    } else if (xr_lines_word_is(lines, "mtllib")) {
        xr_mtl_load(&p->obj.library, xr_lines_read_name(lines), lines->statement);
    } else {
        skip_statement(p);
    }
}

/* A few unknown lines are a warning, but a file with no faces besides is probably not OBJ at all. */
static void check_whole_file(const obj_parser *p)
{
    if (p->first_unknown.source && p->obj.sizes.count == 0) {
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

/* Some scanners write colours as bytes. An alpha of 1 among those is the default, and stays opaque. */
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

xr_model *xr_obj_read(xr_model_reader *reader)
{
    xr_task scratch = xr_task_scratch(reader->task);
    obj_parser p = {.task = reader->task,
                    .scratch = &scratch,
                    .lines = {&scratch, reader->source, .next = reader->source->text},
                    .obj = {reader, &scratch, .library.reader = reader},
                    .object = XR_NO_PARENT,
                    .part = XR_NO_PARENT,
                    .smoothing = XR_OBJ_BY_ANGLE - XR_OBJ_FIRST_SMOOTHING};
    use_material(&p, "");
    while (xr_lines_next_statement(&p.lines)) {
        parse_statement(&p);
    }
    check_whole_file(&p);
    scale_byte_colors(&p.obj);
    xr_model *model = xr_obj_build(&p.obj);
    xr_arena_destroy(scratch.arena);
    return model;
}
