/* From an OBJ file's faces to a submesh for each material. */
#include <string.h>

#include "assets/model/obj/obj.h"
#include "assets/model/polygon.h"

/* A submesh while it is filled. Attributes that the file lacks stay NULL. */
typedef struct draft {
    float *positions, *normals, *uvs, *colors;
    uint32_t *indices;
    uint32_t vertex_count;
    size_t index_count;
    bool has_uvs;
    XR_LIST(xr_part_run) runs;
} draft;

typedef struct builder {
    xr_task *task, *scratch;
    const xr_obj *obj;
    draft *drafts;
    uint32_t *index_in_draft; /* by vertex number */
    /* The normals to be made, one for each position in each smoothing group. */
    xr_obj_vertex_set smoothed;
    uint32_t *smoothed_number; /* by vertex number */
    xr_vec3 *sums;
    xr_triangulator triangulator;
    XR_LIST(xr_vec3) points;
    XR_LIST(uint32_t) triangles;
} builder;

static uint32_t *find_slot(const xr_obj_vertex_set *set, xr_obj_vertex vertex)
{
    const uint64_t mixed = ((uint64_t)vertex.position << 32 | vertex.uv) * 0x9E3779B97F4A7C15U +
                           ((uint64_t)vertex.material << 32 | vertex.normal);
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

static bool is_smoothed_by_angle(const xr_obj *obj)
{
    for (size_t i = 0; i < obj->set.vertices.count; i++) {
        if (obj->set.vertices.items[i].normal == XR_OBJ_BY_ANGLE) {
            return true;
        }
    }
    return false;
}

static xr_polygons polygons_of(xr_task *task, const xr_obj *obj)
{
    uint32_t *corners = XR_NEW_ARRAY(task, uint32_t, obj->corners.count);
    uint32_t *sizes = XR_NEW_ARRAY(task, uint32_t, obj->faces.count);
    for (size_t i = 0; i < obj->corners.count; i++) {
        corners[i] = obj->set.vertices.items[obj->corners.items[i]].position - 1;
    }
    for (size_t i = 0; i < obj->faces.count; i++) {
        sizes[i] = obj->faces.items[i].corner_count;
    }
    return (xr_polygons){obj->positions.items, corners,         sizes, obj->positions.count,
                         obj->corners.count,   obj->faces.count};
}

/* Each further fan at a position becomes a smoothing group of its own, above those of the file. */
static void split_at_hard_edges(xr_task *task, xr_obj *obj)
{
    if (!is_smoothed_by_angle(obj)) {
        return;
    }
    xr_task scratch = xr_task_scratch(task);
    const xr_polygons polygons = polygons_of(&scratch, obj);
    const uint32_t *fans = xr_smooth_fans(&scratch, &polygons, obj->import->smoothing_angle);
    for (size_t i = 0; i < obj->corners.count; i++) {
        xr_obj_vertex vertex = obj->set.vertices.items[obj->corners.items[i]];
        if (vertex.normal == XR_OBJ_BY_ANGLE && fans[i] != 0) {
            vertex.normal = 2U * XR_OBJ_FIRST_SMOOTHING + fans[i];
            obj->corners.items[i] = xr_obj_vertex_number(task, &obj->set, vertex);
        }
    }
    xr_arena_destroy(scratch.arena);
}

static void number_vertices(builder *b)
{
    const xr_obj_vertex_set *set = &b->obj->set;
    b->index_in_draft = XR_NEW_ARRAY(b->scratch, uint32_t, set->vertices.count);
    b->smoothed_number = XR_NEW_ARRAY(b->scratch, uint32_t, set->vertices.count);
    for (size_t i = 0; i < set->vertices.count; i++) {
        const xr_obj_vertex vertex = set->vertices.items[i];
        draft *owner = &b->drafts[vertex.material];
        b->index_in_draft[i] = owner->vertex_count++;
        owner->has_uvs = owner->has_uvs || vertex.uv;
        if (lacks_normal(vertex)) {
            b->smoothed_number[i] =
                xr_obj_vertex_number(b->scratch, &b->smoothed,
                                     (xr_obj_vertex){.position = vertex.position, .normal = vertex.normal});
        }
    }
    b->sums = XR_NEW_ARRAY(b->scratch, xr_vec3, b->smoothed.vertices.count);
}

static void allocate_draft(const builder *b, draft *p, size_t index_count)
{
    const size_t count = p->vertex_count;
    p->positions = XR_NEW_ARRAY(b->task, float, 3 * count);
    p->normals = XR_NEW_ARRAY(b->task, float, 3 * count);
    p->uvs = p->has_uvs ? XR_NEW_ARRAY(b->task, float, 2 * count) : NULL;
    p->colors = b->obj->colors.count ? XR_NEW_ARRAY(b->task, float, 4 * count) : NULL;
    p->indices = XR_NEW_ARRAY(b->task, uint32_t, index_count);
}

static void add_to_normal(builder *b, uint32_t number, xr_vec3 normal)
{
    if (lacks_normal(b->obj->set.vertices.items[number])) {
        xr_vec3 *sum = &b->sums[b->smoothed_number[number]];
        *sum = xr_vec3_add(*sum, normal);
    }
}

static void triangulate_face(builder *b, const xr_obj_face *face, const uint32_t *corners)
{
    const xr_obj *obj = b->obj;
    XR_RESERVE(b->scratch, b->points, face->corner_count);
    XR_RESERVE(b->scratch, b->triangles, 3 * (size_t)face->corner_count);
    for (uint32_t i = 0; i < face->corner_count; i++) {
        b->points.items[i] = obj->positions.items[obj->set.vertices.items[corners[i]].position - 1];
    }
    if (!xr_triangulate(&b->triangulator, b->points.items, face->corner_count, b->triangles.items)) {
        xr_fail(b->task, (xr_place){obj->source, face->offset}, "limit-exceeded",
                "concave faces with this many corners take too long to split; export the model as triangles");
    }
}

static void add_triangles(builder *b, draft *owner, const xr_obj_face *face, const uint32_t *corners)
{
    triangulate_face(b, face, corners);
    const xr_vec3 *points = b->points.items;
    for (uint32_t i = 0; i < face->corner_count - 2; i++) {
        const uint32_t *triangle = b->triangles.items + 3 * i;
        const uint32_t wound[3] = {triangle[0], triangle[2], triangle[1]};
        const xr_vec3 normal = xr_triangle_normal(points[wound[0]], points[wound[1]], points[wound[2]]);
        for (int j = 0; j < 3; j++) {
            owner->indices[owner->index_count++] = b->index_in_draft[corners[wound[j]]];
            add_to_normal(b, corners[wound[j]], normal);
        }
    }
}

static void add_face(builder *b, const xr_obj_face *face, const uint32_t *corners)
{
    const uint32_t material = b->obj->set.vertices.items[corners[0]].material;
    const xrast_topology topology = b->obj->materials.items[material]->topology;
    const uint32_t count = xr_obj_index_count(topology, face->corner_count);
    draft *owner = &b->drafts[material];
    if (owner->runs.count == 0 || owner->runs.items[owner->runs.count - 1].part != face->part) {
        XR_PUSH(b->task, owner->runs, (xr_part_run){.part = face->part, .order = face->offset});
    }
    owner->runs.items[owner->runs.count - 1].index_count += count;
    if (topology == XRAST_TOPOLOGY_TRIANGLES) {
        add_triangles(b, owner, face, corners);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        owner->indices[owner->index_count++] =
            b->index_in_draft[corners[topology == XRAST_TOPOLOGY_LINES ? (i + 1) / 2 : i]];
    }
}

static void store_vertex(const builder *b, size_t number)
{
    static const float WHITE[4] = {1, 1, 1, 1};
    const xr_obj *obj = b->obj;
    const xr_obj_vertex vertex = obj->set.vertices.items[number];
    const draft *owner = &b->drafts[vertex.material];
    const size_t index = b->index_in_draft[number];
    xr_vec3_store(owner->positions + 3 * index, obj->positions.items[vertex.position - 1]);
    xr_vec3_store(owner->normals + 3 * index,
                  lacks_normal(vertex)
                      ? xr_vec3_normalize(b->sums[b->smoothed_number[number]], XR_DEFAULT_NORMAL)
                      : xr_vec3_load(obj->normals.items + 3 * (vertex.normal - 1)));
    if (vertex.uv && owner->uvs) {
        memcpy(owner->uvs + 2 * index, obj->uvs.items + 2 * (vertex.uv - 1), 2 * sizeof(float));
    }
    if (owner->colors) {
        const size_t first = 4 * (size_t)(vertex.position - 1);
        memcpy(owner->colors + 4 * index, first < obj->colors.count ? obj->colors.items + first : WHITE,
               sizeof WHITE);
    }
}

static xr_submesh finish_draft(const builder *b, size_t number)
{
    const draft *p = &b->drafts[number];
    const xr_obj_material *used = b->obj->materials.items[number];
    xr_model_material *material = xr_mtl_material(b->task, &b->obj->library, used->name, used->used_at);
    material->vertex_colors = p->colors ? XR_COLORS_SRGB : XR_COLORS_UNUSED;
    material->unlit = used->topology != XRAST_TOPOLOGY_TRIANGLES;
    xrast_mesh_desc desc = {.vertex_count = p->vertex_count,
                            .attributes = {[XRAST_ATTRIBUTE_POSITION] = {p->positions, 3},
                                           [XRAST_ATTRIBUTE_NORMAL] = {p->normals, 3},
                                           [XRAST_ATTRIBUTE_COLOR] = {p->colors, 4},
                                           [XRAST_ATTRIBUTE_TEXCOORD0] = {p->uvs, 2}},
                            .topology = used->topology};
    xr_mesh_set_indices(&desc, p->indices, p->index_count);
    return (xr_submesh){
        .desc = desc, .material = material, .runs = p->runs.items, .run_count = p->runs.count};
}

xr_model xr_obj_build(xr_task *task, xr_task *scratch, xr_obj *obj)
{
    const size_t draft_count = obj->materials.count;
    builder b = {.task = task, .scratch = scratch, .obj = obj, .triangulator.task = scratch};
    b.drafts = XR_NEW_ARRAY(scratch, draft, draft_count);
    split_at_hard_edges(scratch, obj);
    number_vertices(&b);
    for (size_t i = 0; i < draft_count; i++) {
        allocate_draft(&b, &b.drafts[i], obj->materials.items[i]->index_count);
    }
    for (size_t i = 0, first = 0; i < obj->faces.count; first += obj->faces.items[i++].corner_count) {
        add_face(&b, &obj->faces.items[i], obj->corners.items + first);
    }
    for (size_t i = 0; i < obj->set.vertices.count; i++) {
        store_vertex(&b, i);
    }
    xr_submesh *submeshes = XR_NEW_ARRAY(task, xr_submesh, draft_count);
    for (size_t i = 0; i < draft_count; i++) {
        submeshes[i] = finish_draft(&b, i);
    }
    xr_model model = xr_model_of(submeshes, draft_count);
    model.parts = obj->parts.items;
    model.part_count = obj->parts.count;
    return model;
}
