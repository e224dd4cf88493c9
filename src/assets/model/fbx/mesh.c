/* From an FBX geometry to primitives. Its polygons share positions, but each corner may have a normal, a
 * colour and UVs of its own, from what FBX calls layer elements. Corners that agree in all of those become
 * one vertex. */
#include <math.h>

#include "assets/model/fbx/fbx.h"
#include "base/trig.h"

/* A corner is compared with only so many of its position's vertices, so that a large fan stays quick. */
enum { MOST_COMPARISONS = 32 };

/* A primitive while it is filled. */
typedef struct draft {
    uint32_t number;
    XR_LIST(uint32_t) corners; /* The first at each of its vertices. */
    XR_LIST(uint32_t) indices;
} draft;

typedef struct mesher {
    xr_fbx *fbx;
    xr_task *scratch;
    const xr_fbx_record *geometry;
    xr_polygons polygons;
    float *attributes[XR_RIG_ATTRIBUTES]; /* By corner, or NULL. Positions are not among them. */
    xr_map drafts_by_slot;
    XR_LIST(draft *) drafts;
    XR_LIST(uint32_t) slots;
    XR_LIST(xr_fbx_vertex) vertices;
    uint32_t *first_vertices;
    XR_LIST(xr_vec3) points; /* Of the latest polygon, as are the next two. */
    XR_LIST(uint32_t) numbers, triangles;
} mesher;

static void spend(const mesher *m, uint64_t bytes)
{
    xr_fbx_spend(&m->fbx->document, m->geometry, bytes);
}

static xr_place place_of(const mesher *m)
{
    return xr_fbx_place(&m->fbx->document, m->geometry);
}

/* The last corner of each polygon is stored as -1 - index. */
static void read_polygons(mesher *m)
{
    const xr_fbx_array points = xr_fbx_numbers(m->fbx, m->scratch, m->geometry, "Vertices");
    const xr_fbx_array indices = xr_fbx_numbers(m->fbx, m->scratch, m->geometry, "PolygonVertexIndex");
    const size_t point_count = points.count / 3;
    xr_model_check_limit(m->scratch, place_of(m), point_count, XR_MODEL_MAX_VERTICES, "vertices");
    xr_model_check_limit(m->scratch, place_of(m), indices.count / 3, XR_MODEL_MAX_TRIANGLES, "triangles");
    spend(m, sizeof(xr_vec3) * (uint64_t)point_count + sizeof(xr_fbx_vertex) * (uint64_t)indices.count);
    xr_vec3 *positions = XR_NEW_ARRAY(m->scratch, xr_vec3, point_count);
    for (size_t i = 0; i < point_count; i++) {
        positions[i] = (xr_vec3){points.numbers[3 * i], points.numbers[3 * i + 1], points.numbers[3 * i + 2]};
    }
    uint32_t *corners = XR_NEW_ARRAY(m->scratch, uint32_t, indices.count);
    XR_LIST(uint32_t) sizes = {0};
    for (size_t i = 0, start = 0; i < indices.count; i++) {
        const double number = indices.numbers[i];
        corners[i] = xr_fbx_index(m->fbx, indices, number < 0 ? -1 - number : number, point_count);
        if (number < 0 || i + 1 == indices.count) {
            XR_PUSH(m->scratch, sizes, (uint32_t)(i + 1 - start));
            start = i + 1;
        }
    }
    m->polygons = (xr_polygons){positions, corners, sizes.items, point_count, indices.count, sizes.count};
}

/* Layer elements. */

typedef enum mapping { BY_CORNER, BY_POINT, BY_POLYGON, ALL_SAME, UNMAPPED } mapping;

static mapping read_mapping(const mesher *m, const xr_fbx_record *element)
{
    static const struct {
        const char *name;
        mapping value;
    } MAPPINGS[] = {{"ByPolygonVertex", BY_CORNER}, {"ByVertice", BY_POINT},   {"ByVertex", BY_POINT},
                    {"ByControlPoint", BY_POINT},   {"ByPolygon", BY_POLYGON}, {"AllSame", ALL_SAME}};
    const xr_fbx_text name = xr_fbx_text_at(xr_fbx_child(m->fbx, element, "MappingInformationType"), 0);
    for (size_t i = 0; i < XR_COUNT(MAPPINGS); i++) {
        if (xr_fbx_equals(name, MAPPINGS[i].name)) {
            return MAPPINGS[i].value;
        }
    }
    return UNMAPPED;
}

/* The names of an element's two arrays: its values, and the indices into them that it may have. */
typedef struct element_names {
    const char *values, *indices;
} element_names;

/* Exporters do write such elements, and Unity still shows their meshes. */
static void warn_of_misfit(const mesher *m, xr_fbx_array values)
{
    if (!m->fbx->warned_of_elements) {
        xr_report(m->scratch->diagnostics, XRAST_SEVERITY_WARNING, values.place, "bad-fbx",
                  "the array '%s' lacks values for some of its mesh's corners, so it is not used",
                  values.name);
    }
    m->fbx->warned_of_elements = true;
}

/* Its value at each corner; or NULL if it has none. The index -1 means no value, and gives `blank`. */
static float *read_element(const mesher *m, const xr_fbx_record *element, element_names names,
                           size_t components, float blank)
{
    const mapping by = read_mapping(m, element);
    const xr_fbx_array values =
        by == UNMAPPED ? (xr_fbx_array){0} : xr_fbx_numbers(m->fbx, m->scratch, element, names.values);
    const size_t count = values.count / components;
    if (count == 0) {
        return NULL;
    }
    const bool is_direct =
        xr_fbx_equals(xr_fbx_text_at(xr_fbx_child(m->fbx, element, "ReferenceInformationType"), 0), "Direct");
    const xr_fbx_array indices =
        is_direct ? (xr_fbx_array){0} : xr_fbx_numbers(m->fbx, m->scratch, element, names.indices);
    const xr_polygons *polygons = &m->polygons;
    spend(m, sizeof(float) * components * (uint64_t)polygons->corner_count);
    float *result = XR_NEW_ARRAY(m->scratch, float, components * polygons->corner_count);
    for (size_t face = 0, corner = 0; face < polygons->face_count; face++) {
        for (const size_t end = corner + polygons->sizes[face]; corner < end; corner++) {
            const size_t at = by == BY_CORNER    ? corner
                              : by == BY_POINT   ? polygons->corners[corner]
                              : by == BY_POLYGON ? face
                                                 : 0;
            const double index = indices.count == 0   ? (double)at
                                 : at < indices.count ? indices.numbers[at]
                                                      : NAN;
            if (!(index >= -1 && index < (double)count)) {
                warn_of_misfit(m, values);
                return NULL;
            }
            for (size_t i = 0; i < components; i++) {
                result[components * corner + i] =
                    index < 0 ? blank : (float)values.numbers[components * (size_t)index + i];
            }
        }
    }
    return result;
}

static void read_uv_sets(mesher *m)
{
    float **sets = m->attributes + XRAST_ATTRIBUTE_TEXCOORD0;
    size_t count = 0;
    for (const xr_fbx_record *child = m->geometry->first_child; child && count < XR_UV_SETS;
         child = child->next) {
        if (xr_fbx_equals(child->name, "LayerElementUV")) {
            sets[count++] = read_element(m, child, (element_names){"UV", "UVIndex"}, 2, 0);
        }
    }
    if (m->fbx->files->import.swap_uvs && sets[1]) {
        float *first = sets[0];
        sets[0] = sets[1];
        sets[1] = first;
    }
}

/* Normals. */

/* Adds the polygon's normal to the sum that each of its corners shares, weighted by its area and by the
 * corner's angle, as Unity does by default. */
static void add_to_normals(const xr_vec3 *positions, const uint32_t *corners, uint32_t size,
                           const uint32_t *sum_numbers, xr_vec3 *sums)
{
    const xr_vec3 zero = {0, 0, 0};
    xr_vec3 normal = zero;
    for (uint32_t i = 1; i + 1 < size; i++) {
        normal = xr_vec3_add(normal, xr_triangle_normal(positions[corners[0]], positions[corners[i]],
                                                        positions[corners[i + 1]]));
    }
    for (uint32_t i = 0; i < size; i++) {
        const xr_vec3 here = positions[corners[i]];
        const xr_vec3 back =
            xr_vec3_normalize(xr_vec3_subtract(positions[corners[(i + size - 1) % size]], here), zero);
        const xr_vec3 on =
            xr_vec3_normalize(xr_vec3_subtract(positions[corners[(i + 1) % size]], here), zero);
        xr_vec3 *sum = &sums[sum_numbers[i]];
        *sum = xr_vec3_add(*sum, xr_vec3_scale(normal, xr_acos(xr_vec3_dot(back, on))));
    }
}

static float *calculate_normals(const mesher *m)
{
    const xr_polygons *polygons = &m->polygons;
    spend(m, 2 * sizeof(xr_vec3) * (uint64_t)polygons->corner_count);
    float *normals = XR_NEW_ARRAY(m->scratch, float, 3 * polygons->corner_count);
    xr_task scratch = xr_task_scratch(m->scratch);
    const uint32_t *fans = xr_smooth_fans(&scratch, polygons, m->fbx->files->import.smoothing_angle);
    /* A sum for the first fan at each position, and then one for each other fan. */
    uint32_t *sum_numbers = XR_NEW_ARRAY(&scratch, uint32_t, polygons->corner_count);
    for (size_t i = 0; i < polygons->corner_count; i++) {
        sum_numbers[i] = fans[i] ? (uint32_t)polygons->position_count + fans[i] - 1 : polygons->corners[i];
    }
    xr_vec3 *sums = XR_NEW_ARRAY(&scratch, xr_vec3, polygons->position_count + polygons->corner_count);
    for (size_t face = 0, start = 0; face < polygons->face_count; start += polygons->sizes[face++]) {
        add_to_normals(polygons->positions, polygons->corners + start, polygons->sizes[face],
                       sum_numbers + start, sums);
    }
    for (size_t i = 0; i < polygons->corner_count; i++) {
        xr_vec3_store(normals + 3 * i, xr_vec3_normalize(sums[sum_numbers[i]], XR_DEFAULT_NORMAL));
    }
    xr_arena_destroy(scratch.arena);
    return normals;
}

static void read_attributes(mesher *m)
{
    float *normals = m->fbx->files->import.calculate_normals
                         ? NULL
                         : read_element(m, xr_fbx_child(m->fbx, m->geometry, "LayerElementNormal"),
                                        (element_names){"Normals", "NormalsIndex"}, 3, 0);
    m->attributes[XRAST_ATTRIBUTE_NORMAL] = normals ? normals : calculate_normals(m);
    m->attributes[XRAST_ATTRIBUTE_COLOR] =
        read_element(m, xr_fbx_child(m->fbx, m->geometry, "LayerElementColor"),
                     (element_names){"Colors", "ColorIndex"}, 4, 1);
    read_uv_sets(m);
}

/* Vertices and triangles. */

static draft *draft_for(mesher *m, uint32_t slot)
{
    draft *found = xr_map_get(&m->drafts_by_slot, &slot, sizeof slot);
    if (!found) {
        xr_model_check_limit(m->scratch, place_of(m), m->drafts.count + 1, XR_MODEL_MAX_MATERIALS,
                             "materials");
        spend(m, 2 * sizeof(xr_rig_primitive));
        found = xr_copy(m->scratch, &(draft){.number = (uint32_t)m->drafts.count}, sizeof *found);
        xr_map_put(m->scratch, &m->drafts_by_slot, xr_copy(m->scratch, &slot, sizeof slot), sizeof slot,
                   found);
        XR_PUSH(m->scratch, m->drafts, found);
        XR_PUSH(m->fbx->document.scratch, m->slots, slot);
    }
    return found;
}

static bool corners_agree(const mesher *m, size_t a, size_t b)
{
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        const size_t count = xr_rig_components[i];
        for (size_t j = 0; m->attributes[i] && j < count; j++) {
            if (m->attributes[i][count * a + j] != m->attributes[i][count * b + j]) {
                return false;
            }
        }
    }
    return true;
}

/* The number of the corner's vertex in its primitive. */
static uint32_t vertex_for(mesher *m, draft *owner, uint32_t corner)
{
    uint32_t *first = &m->first_vertices[m->polygons.corners[corner]];
    for (uint32_t at = *first, tries = 0; at && tries < MOST_COMPARISONS; tries++) {
        const xr_fbx_vertex *vertex = &m->vertices.items[at - 1];
        if (vertex->primitive == owner->number &&
            corners_agree(m, corner, owner->corners.items[vertex->number])) {
            return vertex->number;
        }
        at = vertex->next;
    }
    XR_PUSH(m->fbx->document.scratch, m->vertices,
            (xr_fbx_vertex){owner->number, (uint32_t)owner->corners.count, *first});
    XR_PUSH(m->scratch, owner->corners, corner);
    *first = (uint32_t)m->vertices.count;
    return (uint32_t)owner->corners.count - 1;
}

static void add_polygon(mesher *m, draft *owner, uint32_t start, uint32_t size)
{
    XR_RESERVE(m->scratch, m->points, size);
    XR_RESERVE(m->scratch, m->numbers, size);
    XR_RESERVE(m->scratch, m->triangles, 3 * (size_t)size);
    for (uint32_t i = 0; i < size; i++) {
        m->points.items[i] = m->polygons.positions[m->polygons.corners[start + i]];
        m->numbers.items[i] = vertex_for(m, owner, start + i);
    }
    if (!xr_triangulate(&m->fbx->triangulator, m->points.items, size, m->triangles.items)) {
        xr_fail(m->scratch, place_of(m), "limit-exceeded",
                "concave faces with this many corners take too long to split; export the model as triangles");
    }
    for (size_t i = 0; i < 3 * ((size_t)size - 2); i++) {
        XR_PUSH(m->scratch, owner->indices, m->numbers.items[m->triangles.items[i]]);
    }
}

/* A polygon with no material slot has the first. One with under three corners is left out, as by Unity. */
static void add_polygons(mesher *m)
{
    const xr_fbx_record *element = xr_fbx_child(m->fbx, m->geometry, "LayerElementMaterial");
    const xr_fbx_array slots =
        xr_fbx_numbers(m->fbx, m->scratch, element ? element : m->geometry, "Materials");
    const bool by_polygon = read_mapping(m, element) == BY_POLYGON;
    for (uint32_t face = 0, start = 0; face < m->polygons.face_count; start += m->polygons.sizes[face++]) {
        const size_t at = by_polygon ? face : 0;
        const double slot =
            at < slots.count && slots.numbers[at] > 0 ? fmin(slots.numbers[at], INT32_MAX) : 0;
        if (m->polygons.sizes[face] >= 3) {
            add_polygon(m, draft_for(m, (uint32_t)slot), start, m->polygons.sizes[face]);
        }
    }
}

static xr_rig_primitive finish_draft(const mesher *m, const draft *from)
{
    xr_task *task = m->fbx->task;
    const size_t count = from->corners.count;
    float *positions = XR_NEW_ARRAY(task, float, 3 * count);
    for (size_t i = 0; i < count; i++) {
        xr_vec3_store(positions + 3 * i, m->polygons.positions[m->polygons.corners[from->corners.items[i]]]);
    }
    xrast_mesh_desc desc = {.vertex_count = count, .attributes[XRAST_ATTRIBUTE_POSITION] = {positions, 3}};
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        if (m->attributes[i]) {
            desc.attributes[i] =
                (xrast_attribute_data){xr_gather(task, m->attributes[i], xr_rig_components[i] * sizeof(float),
                                                 from->corners.items, count),
                                       xr_rig_components[i]};
        }
    }
    xr_mesh_set_indices(&desc, xr_copy(task, from->indices.items, from->indices.count * sizeof(uint32_t)),
                        from->indices.count);
    return (xr_rig_primitive){.desc = desc};
}

xr_fbx_mesh *xr_fbx_read_mesh(xr_fbx *fbx, const xr_fbx_object *geometry)
{
    xr_task scratch = xr_task_scratch(fbx->task);
    mesher m = {.fbx = fbx, .scratch = &scratch, .geometry = geometry->record};
    read_polygons(&m);
    read_attributes(&m);
    m.first_vertices = XR_NEW_ARRAY(fbx->document.scratch, uint32_t, m.polygons.position_count);
    add_polygons(&m);
    const xr_fbx_mesh mesh = {.primitives = XR_NEW_ARRAY(fbx->task, xr_rig_primitive, m.drafts.count),
                              .slots = m.slots.items,
                              .primitive_count = m.drafts.count,
                              .vertices = m.vertices.items,
                              .first_vertices = m.first_vertices,
                              .point_count = m.polygons.position_count};
    for (size_t i = 0; i < m.drafts.count; i++) {
        mesh.primitives[i] = finish_draft(&m, m.drafts.items[i]);
    }
    xr_arena_destroy(scratch.arena);
    return xr_copy(fbx->document.scratch, &mesh, sizeof mesh);
}
