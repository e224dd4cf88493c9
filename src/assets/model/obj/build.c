/* From an OBJ file's faces to a submesh for each material. A corner names its position, UV and normal
 * separately, and each distinct combination becomes one vertex. */
#include "assets/model/obj/obj.h"

typedef struct obj_builder {
    const xr_obj *obj;
    uint32_t *indices; /* By vertex number: its index in its submesh. */
    /* The normals to be calculated, one for each position in each smoothing group. */
    xr_vec3 *sums;
    uint32_t *sum_numbers; /* by vertex number */
    xr_triangulator triangulator;
    XR_LIST(uint32_t) points; /* The positions of the latest polygon. */
} obj_builder;

/* Open addressing: the slot that holds the vertex, or else the empty one where it belongs. The hash
 * multiplies by two large odd numbers, so that every field reaches the bits that choose the slot. */
static uint32_t *find_slot(const xr_obj_vertex_set *set, xr_obj_vertex vertex)
{
    const uint64_t mixed = ((uint64_t)vertex.position << 32 | vertex.uv) * 0x9E3779B97F4A7C15U +
                           ((uint64_t)vertex.submesh << 32 | vertex.normal);
    for (size_t i = (size_t)((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U >> 32);; i++) {
        uint32_t *slot = &set->slots.items[i & (set->slots.count - 1)];
        if (*slot == 0 || memcmp(&set->vertices.items[*slot - 1], &vertex, sizeof vertex) == 0) {
            return slot;
        }
    }
}

static void grow_slots(xr_task *task, xr_obj_vertex_set *set)
{
    set->slots.count = set->slots.count ? 2 * set->slots.count : 1024;
    XR_RESERVE(task, set->slots, set->slots.count);
    memset(set->slots.items, 0, set->slots.count * sizeof *set->slots.items);
    for (size_t i = 0; i < set->vertices.count; i++) {
        *find_slot(set, set->vertices.items[i]) = (uint32_t)i + 1;
    }
}

uint32_t xr_obj_vertex_number(xr_task *task, xr_obj_vertex_set *set, xr_obj_vertex vertex)
{
    /* At most half full, so that a search is short and always ends. */
    if (set->vertices.count >= set->slots.count / 2) {
        grow_slots(task, set);
    }
    uint32_t *slot = find_slot(set, vertex);
    if (*slot == 0) {
        XR_PUSH(task, set->vertices, vertex);
        *slot = (uint32_t)set->vertices.count;
    }
    return *slot - 1;
}

static bool lacks_normal(xr_obj_vertex vertex)
{
    return vertex.normal >= XR_OBJ_FIRST_SMOOTHING;
}

/* Each further fan at a position becomes a smoothing group of its own, above those of the file. */
static void split_at_hard_edges(xr_obj *obj)
{
    xr_task scratch = xr_task_scratch(obj->scratch);
    uint32_t *corners = XR_NEW_ARRAY(&scratch, uint32_t, obj->corners.count);
    for (size_t i = 0; i < obj->corners.count; i++) {
        corners[i] = obj->set.vertices.items[obj->corners.items[i]].position - 1;
    }
    const xr_polygons polygons = {obj->positions.items, corners,
                                  obj->sizes.items,     obj->positions.count,
                                  obj->corners.count,   obj->sizes.count};
    const uint32_t *fans = xr_smooth_fans(&scratch, &polygons, obj->reader->import.smoothing_angle);
    for (size_t i = 0; i < obj->corners.count; i++) {
        xr_obj_vertex vertex = obj->set.vertices.items[obj->corners.items[i]];
        if (vertex.normal == XR_OBJ_BY_ANGLE && fans[i] != 0) {
            vertex.normal = 2U * XR_OBJ_FIRST_SMOOTHING + fans[i];
            obj->corners.items[i] = xr_obj_vertex_number(obj->scratch, &obj->set, vertex);
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* Gives each vertex its index in its submesh and, if it has no normal, the sum that it will take one from. */
static void number_vertices(obj_builder *b)
{
    const xr_obj *obj = b->obj;
    b->indices = XR_NEW_ARRAY(obj->scratch, uint32_t, obj->set.vertices.count);
    b->sum_numbers = XR_NEW_ARRAY(obj->scratch, uint32_t, obj->set.vertices.count);
    xr_obj_vertex_set smoothed = {0};
    for (uint32_t i = 0; i < obj->set.vertices.count; i++) {
        const xr_obj_vertex vertex = obj->set.vertices.items[i];
        xr_obj_submesh *owner = obj->submeshes.items[vertex.submesh];
        b->indices[i] = (uint32_t)owner->vertices.count;
        XR_PUSH(obj->scratch, owner->vertices, i);
        if (lacks_normal(vertex)) {
            b->sum_numbers[i] =
                xr_obj_vertex_number(obj->scratch, &smoothed,
                                     (xr_obj_vertex){.position = vertex.position, .normal = vertex.normal});
        }
    }
    b->sums = XR_NEW_ARRAY(obj->scratch, xr_vec3, smoothed.vertices.count);
}

/* The positions are mirrored, so each triangle is wound the other way. Its normal is as long as twice its
 * area, which so weights the sums. */
static void add_polygon(obj_builder *b, xr_obj_submesh *owner, size_t face, const uint32_t *corners)
{
    const xr_obj *obj = b->obj;
    const xr_vec3 *positions = obj->positions.items;
    const uint32_t size = obj->sizes.items[face];
    uint32_t *points = XR_RESERVE(obj->scratch, b->points, size);
    for (uint32_t i = 0; i < size; i++) {
        points[i] = obj->set.vertices.items[corners[i]].position - 1;
    }
    const xr_place place = {obj->reader->source, obj->offsets.items[face]};
    const uint32_t *triangle = xr_triangulate(&b->triangulator, place, positions, points, size);
    for (uint32_t i = 0; i < size - 2; i++, triangle += 3) {
        const uint32_t wound[3] = {triangle[0], triangle[2], triangle[1]};
        const xr_vec3 normal = xr_triangle_normal(positions[points[wound[0]]], positions[points[wound[1]]],
                                                  positions[points[wound[2]]]);
        for (int j = 0; j < 3; j++) {
            const uint32_t number = corners[wound[j]];
            owner->indices.items[owner->indices.count++] = b->indices[number];
            if (lacks_normal(obj->set.vertices.items[number])) {
                b->sums[b->sum_numbers[number]] = xr_vec3_add(b->sums[b->sum_numbers[number]], normal);
            }
        }
    }
}

static void add_face(obj_builder *b, size_t face, const uint32_t *corners)
{
    const xr_obj *obj = b->obj;
    xr_obj_submesh *owner = obj->submeshes.items[obj->set.vertices.items[corners[0]].submesh];
    if (!owner->indices.items) {
        XR_RESERVE(obj->reader->task, owner->indices, owner->index_count);
    }
    if (owner->topology == XRAST_TOPOLOGY_TRIANGLES) {
        add_polygon(b, owner, face, corners);
        return;
    }
    /* A chain of lines has each inner corner twice. */
    const bool is_chain = owner->topology == XRAST_TOPOLOGY_LINES;
    const uint32_t size = obj->sizes.items[face];
    for (uint32_t i = 0; i < (is_chain ? 2 * (size - 1) : size); i++) {
        owner->indices.items[owner->indices.count++] = b->indices[corners[is_chain ? (i + 1) / 2 : i]];
    }
}

/* Gathers a submesh's attributes. If only some vertices have a UV or a colour, the rest get zeros or
 * white. */
static xrast_mesh_desc store_vertices(const obj_builder *b, const xr_obj_submesh *from)
{
    static const float WHITE[4] = {1, 1, 1, 1};
    const xr_obj *obj = b->obj;
    xr_task *task = obj->reader->task;
    const size_t count = from->vertices.count;
    float *positions = XR_NEW_ARRAY(task, float, 3 * count);
    float *normals = XR_NEW_ARRAY(task, float, 3 * count);
    float *colors = obj->colors.count ? XR_NEW_ARRAY(task, float, 4 * count) : NULL;
    float *uvs = NULL; /* Until a vertex has one. */
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = from->vertices.items[i];
        const xr_obj_vertex vertex = obj->set.vertices.items[number];
        xr_vec3_store(positions + 3 * i, obj->positions.items[vertex.position - 1]);
        xr_vec3_store(normals + 3 * i,
                      lacks_normal(vertex)
                          ? xr_vec3_normalize(b->sums[b->sum_numbers[number]], XR_DEFAULT_NORMAL)
                          : xr_vec3_load(obj->normals.items + 3 * (vertex.normal - 1)));
        if (vertex.uv) {
            uvs = uvs ? uvs : XR_NEW_ARRAY(task, float, 2 * count);
            memcpy(uvs + 2 * i, obj->uvs.items + 2 * (vertex.uv - 1), 2 * sizeof(float));
        }
        if (colors) {
            const size_t first = 4 * (size_t)(vertex.position - 1);
            memcpy(colors + 4 * i, first < obj->colors.count ? obj->colors.items + first : WHITE,
                   sizeof WHITE);
        }
    }
    return (xrast_mesh_desc){.vertex_count = count,
                             .attributes = {[XRAST_ATTRIBUTE_POSITION] = {positions, 3},
                                            [XRAST_ATTRIBUTE_NORMAL] = {normals, 3},
                                            [XRAST_ATTRIBUTE_COLOR] = {colors, 4},
                                            [XRAST_ATTRIBUTE_TEXCOORD0] = {uvs, 2}},
                             .topology = from->topology};
}

/* Hard edges come first, since they add vertices. Calculated normals are summed as the faces are split into
 * triangles, so the vertices are stored last. */
xr_model *xr_obj_build(xr_obj *obj)
{
    if (obj->has_angle_smoothing) {
        split_at_hard_edges(obj);
    }
    obj_builder b = {obj, .triangulator.task = obj->scratch};
    number_vertices(&b);
    for (size_t face = 0, first = 0; face < obj->sizes.count; first += obj->sizes.items[face++]) {
        add_face(&b, face, obj->corners.items + first);
    }
    xr_submesh *submeshes = XR_NEW_ARRAY(obj->reader->task, xr_submesh, obj->submeshes.count);
    for (size_t i = 0; i < obj->submeshes.count; i++) {
        const xr_obj_submesh *from = obj->submeshes.items[i];
        xr_model_material *material = xr_mtl_material(&obj->library, from->name, from->used_at);
        material->vertex_colors = obj->colors.count ? XR_COLORS_SRGB : XR_COLORS_UNUSED;
        material->unlit = from->topology != XRAST_TOPOLOGY_TRIANGLES;
        submeshes[i] = (xr_submesh){store_vertices(&b, from), material, from->ranges};
        xr_mesh_set_indices(&submeshes[i].desc, from->indices.items, from->indices.count);
    }
    xr_model *model = xr_model_of(obj->reader->task, submeshes, obj->submeshes.count);
    model->parts = obj->parts.items;
    model->part_count = obj->parts.count;
    return model;
}
