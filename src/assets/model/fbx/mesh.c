/* From an FBX geometry to primitives. Its polygons share positions, but each corner may have a normal, a
 * colour and UVs of its own, from what FBX calls layer elements. Corners that agree in all of those become
 * one vertex. Skins and blend shapes act on the positions, which FBX calls control points. */
#include "assets/model/fbx/fbx.h"
#include "base/trig.h"

/* A corner is compared with only so many of its position's vertices, so that a large fan stays quick. */
enum { MOST_COMPARISONS = 32 };

/* The corners and indices of a submesh, while it is filled. */
typedef struct fbx_draft {
    uint32_t number;
    XR_LIST(uint32_t) corners; /* The first at each of its vertices. */
    XR_LIST(uint32_t) indices;
    const uint32_t *points; /* The control point of each vertex, once they are all known. */
} fbx_draft;

typedef struct fbx_vertex {
    uint32_t submesh, number;
    uint32_t next; /* 1 + another vertex at its control point, or 0. */
} fbx_vertex;

typedef struct mesher {
    xr_fbx *fbx;
    xr_task *scratch;
    const xr_fbx_record *geometry;
    xr_fbx_mesh mesh;
    xr_polygons polygons;
    float *attributes[XR_RIG_ATTRIBUTES]; /* By corner, or NULL. Positions are not among them. */
    xr_map drafts_by_slot;
    XR_LIST(fbx_draft *) drafts;
    XR_LIST(fbx_vertex) vertices;
    uint32_t *first_vertices;  /* By control point: 1 + a vertex at it, or 0. */
    XR_LIST(uint32_t) numbers; /* The vertices of the latest polygon. */
} mesher;

static void spend(const mesher *m, uint64_t bytes)
{
    xr_fbx_spend(m->fbx, m->geometry, bytes);
}

static xr_place place_of(const mesher *m)
{
    return xr_fbx_place(m->fbx, m->geometry);
}

/* One of the numbers of an array, as an index of `limit` control points. */
static uint32_t point_index(const xr_fbx *fbx, xr_fbx_array array, double number, size_t limit)
{
    if (!(number >= 0 && number < (double)limit)) {
        xr_fail(fbx->task, array.place, "bad-index",
                "the array '%s' holds the index %.0f, but the mesh has %zu vertices", array.name, number,
                limit);
    }
    return (uint32_t)number;
}

/* The last corner of each polygon is stored as -1 - index. */
static void read_polygons(mesher *m)
{
    const xr_fbx_array points = xr_fbx_numbers(m->fbx, m->scratch, m->geometry, "Vertices");
    const xr_fbx_array indices = xr_fbx_numbers(m->fbx, m->scratch, m->geometry, "PolygonVertexIndex");
    const size_t point_count = points.count / 3;
    xr_model_check_limit(m->scratch, place_of(m), point_count, XR_MODEL_MAX_VERTICES, "vertices");
    xr_model_check_limit(m->scratch, place_of(m), indices.count / 3, XR_MODEL_MAX_TRIANGLES, "triangles");
    spend(m, sizeof(xr_vec3) * (uint64_t)point_count + sizeof(fbx_vertex) * (uint64_t)indices.count);
    xr_vec3 *positions = XR_NEW_ARRAY(m->scratch, xr_vec3, point_count);
    for (size_t i = 0; i < point_count; i++) {
        positions[i] = (xr_vec3){points.numbers[3 * i], points.numbers[3 * i + 1], points.numbers[3 * i + 2]};
    }
    uint32_t *corners = XR_NEW_ARRAY(m->scratch, uint32_t, indices.count);
    XR_LIST(uint32_t) sizes = {0};
    for (size_t i = 0, start = 0; i < indices.count; i++) {
        const double number = indices.numbers[i];
        corners[i] = point_index(m->fbx, indices, number < 0 ? -1 - number : number, point_count);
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

/* Its value at each corner; or NULL if it has none. Its mapping says what has a value: each corner, control
 * point or polygon. Unless it is direct, that goes through an array of indices, where -1 gives `blank`. */
static float *read_element(const mesher *m, const xr_fbx_record *element, const char *values_name,
                           const char *indices_name, size_t components, float blank)
{
    const mapping by = read_mapping(m, element);
    const xr_fbx_array values =
        by == UNMAPPED ? (xr_fbx_array){0} : xr_fbx_numbers(m->fbx, m->scratch, element, values_name);
    const size_t count = values.count / components;
    if (count == 0) {
        return NULL;
    }
    const bool is_direct =
        xr_fbx_equals(xr_fbx_text_at(xr_fbx_child(m->fbx, element, "ReferenceInformationType"), 0), "Direct");
    const xr_fbx_array indices =
        is_direct ? (xr_fbx_array){0} : xr_fbx_numbers(m->fbx, m->scratch, element, indices_name);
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

/* Sets are numbered in the file's order. */
static void read_uv_sets(mesher *m)
{
    float **sets = m->attributes + XRAST_ATTRIBUTE_TEXCOORD0;
    size_t count = 0;
    for (const xr_fbx_record *child = m->geometry->first_child; child && count < XR_UV_SETS;
         child = child->next) {
        if (xr_fbx_equals(child->name, "LayerElementUV")) {
            sets[count++] = read_element(m, child, "UV", "UVIndex", 2, 0);
        }
    }
    if (m->fbx->reader->import.swap_uvs && sets[1]) {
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
    const xr_vec3 normal = xr_polygon_normal(positions, corners, size);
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

/* A normal for each corner, which is the same for all the corners of a smooth fan. */
static float *calculate_normals(const mesher *m)
{
    const xr_polygons *polygons = &m->polygons;
    spend(m, 2 * sizeof(xr_vec3) * (uint64_t)polygons->corner_count);
    float *normals = XR_NEW_ARRAY(m->scratch, float, 3 * polygons->corner_count);
    xr_task scratch = xr_task_scratch(m->scratch);
    const uint32_t *fans = xr_smooth_fans(&scratch, polygons, m->fbx->reader->import.smoothing_angle);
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

/* Normals are calculated if the import settings ask for that, or if the file has none that can be used. */
static void read_attributes(mesher *m)
{
    float *normals = m->fbx->reader->import.calculate_normals
                         ? NULL
                         : read_element(m, xr_fbx_child(m->fbx, m->geometry, "LayerElementNormal"), "Normals",
                                        "NormalsIndex", 3, 0);
    m->attributes[XRAST_ATTRIBUTE_NORMAL] = normals ? normals : calculate_normals(m);
    m->attributes[XRAST_ATTRIBUTE_COLOR] =
        read_element(m, xr_fbx_child(m->fbx, m->geometry, "LayerElementColor"), "Colors", "ColorIndex", 4, 1);
    read_uv_sets(m);
}

/* Vertices and triangles. */

/* The submesh of a material slot, which is made when its first polygon is met. */
static fbx_draft *draft_for(mesher *m, uint32_t slot)
{
    fbx_draft *found = xr_map_slot(m->scratch, &m->drafts_by_slot, &slot, sizeof slot, sizeof *found);
    if (m->drafts_by_slot.count > m->drafts.count) {
        xr_model_check_limit(m->scratch, place_of(m), m->drafts.count + 1, XR_MODEL_MAX_MATERIALS,
                             "materials");
        spend(m, 2 * sizeof(xr_rig_primitive));
        found->number = (uint32_t)m->drafts.count;
        XR_PUSH(m->scratch, m->drafts, found);
        XR_PUSH(m->fbx->scratch, m->mesh.submeshes,
                (xr_fbx_submesh){XR_NEW(m->fbx->task, xr_rig_primitive), slot});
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

/* The number of the corner's vertex in its submesh. The vertices at one control point form a chain, newest
 * first. The corner joins one that it agrees with, or else starts another. */
static uint32_t vertex_for(mesher *m, fbx_draft *owner, uint32_t corner)
{
    uint32_t *first = &m->first_vertices[m->polygons.corners[corner]];
    for (uint32_t at = *first, tries = 0; at && tries < MOST_COMPARISONS; tries++) {
        const fbx_vertex *vertex = &m->vertices.items[at - 1];
        if (vertex->submesh == owner->number &&
            corners_agree(m, corner, owner->corners.items[vertex->number])) {
            return vertex->number;
        }
        at = vertex->next;
    }
    XR_PUSH(m->scratch, m->vertices, (fbx_vertex){owner->number, (uint32_t)owner->corners.count, *first});
    XR_PUSH(m->scratch, owner->corners, corner);
    *first = (uint32_t)m->vertices.count;
    return (uint32_t)owner->corners.count - 1;
}

static void add_polygon(mesher *m, fbx_draft *owner, uint32_t start, uint32_t size)
{
    uint32_t *numbers = XR_RESERVE(m->scratch, m->numbers, size);
    for (uint32_t i = 0; i < size; i++) {
        numbers[i] = vertex_for(m, owner, start + i);
    }
    const uint32_t *triangles = xr_triangulate(&m->fbx->triangulator, place_of(m), m->polygons.positions,
                                               m->polygons.corners + start, size);
    for (size_t i = 0; i < 3 * ((size_t)size - 2); i++) {
        XR_PUSH(m->scratch, owner->indices, numbers[triangles[i]]);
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

static xrast_mesh_desc finish_draft(const mesher *m, fbx_draft *from)
{
    xr_task *task = m->fbx->task;
    const size_t count = from->corners.count;
    from->points = xr_gather(m->scratch, m->polygons.corners, sizeof(uint32_t), from->corners.items, count);
    float *positions = XR_NEW_ARRAY(task, float, 3 * count);
    for (size_t i = 0; i < count; i++) {
        xr_vec3_store(positions + 3 * i, m->polygons.positions[from->points[i]]);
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
    xr_mesh_set_indices(&desc, XR_COPY_LIST(task, from->indices), from->indices.count);
    return desc;
}

/* Skins. A skin has a cluster for each bone, with the control points that follow it and their weights. */

/* Unity keeps a vertex's four strongest bones. */
static void add_influence(uint32_t *joints, float *weights, uint32_t joint, float weight)
{
    size_t weakest = 0;
    for (size_t i = 1; i < XR_JOINTS_PER_SET; i++) {
        weakest = weights[i] < weights[weakest] ? i : weakest;
    }
    if (weight > weights[weakest]) {
        joints[weakest] = joint;
        weights[weakest] = weight;
    }
}

/* Adds the cluster to the joints and weights of its control points. One with no bone is left out. Its
 * "Transform" goes from the space of the mesh's node to the bone's, as they were when bound. */
static void add_cluster(mesher *m, const xr_fbx_object *cluster, uint32_t *joints, float *weights)
{
    enum { MATRIX_NUMBERS = 16 };
    const xr_fbx *fbx = m->fbx;
    const xr_fbx_object *bone = xr_fbx_source(fbx, cluster, "Model", NULL);
    if (!bone) {
        return;
    }
    xr_task scratch = xr_task_scratch(m->scratch);
    const xr_fbx_array indices = xr_fbx_numbers(fbx, &scratch, cluster->record, "Indexes");
    const xr_fbx_array shares = xr_fbx_numbers(fbx, &scratch, cluster->record, "Weights");
    xr_fbx_need(fbx, shares, indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        const size_t at = XR_JOINTS_PER_SET *
                          (size_t)point_index(fbx, indices, indices.numbers[i], m->polygons.position_count);
        add_influence(joints + at, weights + at, (uint32_t)m->mesh.bones.count, (float)shares.numbers[i]);
    }
    const xr_fbx_array by_columns = xr_fbx_numbers(fbx, &scratch, cluster->record, "Transform");
    xr_fbx_need(fbx, by_columns, MATRIX_NUMBERS);
    xr_mat4 bind;
    for (size_t i = 0; i < MATRIX_NUMBERS; i++) {
        bind.m[i % 4][i / 4] = by_columns.numbers[i];
    }
    xr_fbx_spend(fbx, cluster->record, 2 * sizeof bind);
    XR_PUSH(fbx->scratch, m->mesh.binds, bind);
    XR_PUSH(fbx->task, m->mesh.bones, bone->targets.items[0]);
    xr_arena_destroy(scratch.arena);
}

/* Weights are gathered by control point, and then copied to the vertices of each submesh. */
static void add_skin(mesher *m, const xr_fbx_object *skin)
{
    xr_task *task = m->fbx->task;
    const size_t count = XR_JOINTS_PER_SET * m->polygons.position_count;
    xr_fbx_spend(m->fbx, skin->record, (sizeof(uint32_t) + sizeof(float)) * (uint64_t)count);
    uint32_t *joints = XR_NEW_ARRAY(m->scratch, uint32_t, count);
    float *weights = XR_NEW_ARRAY(m->scratch, float, count);
    const xr_fbx_objects clusters = xr_fbx_sources(m->fbx, skin, "Deformer", "Cluster");
    for (size_t i = 0; i < clusters.count; i++) {
        add_cluster(m, clusters.items[i], joints, weights);
    }
    /* As in Unity, a vertex with no weights follows the first bone. */
    for (size_t i = 0; i < count; i += XR_JOINTS_PER_SET) {
        weights[i] = weights[i] > 0 ? weights[i] : 1;
    }
    for (size_t i = 0; m->mesh.bones.count > 0 && i < m->drafts.count; i++) {
        const fbx_draft *from = m->drafts.items[i];
        XR_PUSH(task, m->mesh.submeshes.items[i].primitive->joint_sets,
                (xr_joint_set){xr_gather(task, joints, XR_JOINTS_PER_SET * sizeof *joints, from->points,
                                         from->corners.count),
                               xr_gather(task, weights, XR_JOINTS_PER_SET * sizeof *weights, from->points,
                                         from->corners.count)});
    }
}

/* Blend shapes. Each has channels, with a weight each. A channel has shapes, with the offsets of the control
 * points that they move. All but its last are in-between ones, which it passes through. */

/* A morph target while it is filled. */
typedef struct target_draft {
    XR_LIST(uint32_t) vertices;
    XR_LIST(float) positions, normals;
} target_draft;

/* The shape becomes a morph target of each submesh. It lists only the control points that it moves, and each
 * offset goes to every vertex that was made of its point. */
static void add_shape(const mesher *m, const xr_fbx_record *record, xr_morph_ramp ramp)
{
    const xr_fbx *fbx = m->fbx;
    xr_fbx_spend(fbx, record, sizeof(xr_morph_target) * 2 * (2 + (uint64_t)m->drafts.count));
    xr_task scratch = xr_task_scratch(m->scratch);
    target_draft *drafts = XR_NEW_ARRAY(&scratch, target_draft, m->drafts.count);
    const xr_fbx_array indices = xr_fbx_numbers(fbx, &scratch, record, "Indexes");
    const xr_fbx_array positions = xr_fbx_numbers(fbx, &scratch, record, "Vertices");
    const xr_fbx_array normals = xr_fbx_numbers(fbx, &scratch, record, "Normals");
    xr_fbx_need(fbx, positions, 3 * indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        const uint32_t point = point_index(fbx, indices, indices.numbers[i], m->polygons.position_count);
        for (uint32_t at = m->first_vertices[point]; at; at = m->vertices.items[at - 1].next) {
            target_draft *draft = &drafts[m->vertices.items[at - 1].submesh];
            xr_fbx_spend(fbx, record, sizeof(uint32_t) + sizeof(float[6]));
            XR_PUSH(&scratch, draft->vertices, m->vertices.items[at - 1].number);
            for (size_t j = 3 * i; j < 3 * i + 3; j++) {
                XR_PUSH(&scratch, draft->positions, (float)positions.numbers[j]);
                XR_PUSH(&scratch, draft->normals, j < normals.count ? (float)normals.numbers[j] : 0);
            }
        }
    }
    for (size_t i = 0; i < m->drafts.count; i++) {
        xr_morph_target target = {m->mesh.channels.count, ramp, .count = drafts[i].vertices.count};
        if (target.count > 0) {
            target.vertices = XR_COPY_LIST(fbx->task, drafts[i].vertices);
            target.offsets[XRAST_ATTRIBUTE_POSITION] = XR_COPY_LIST(fbx->task, drafts[i].positions);
            target.offsets[XRAST_ATTRIBUTE_NORMAL] = XR_COPY_LIST(fbx->task, drafts[i].normals);
        }
        XR_PUSH(fbx->task, m->mesh.submeshes.items[i].primitive->targets, target);
    }
    xr_arena_destroy(scratch.arena);
}

/* Each shape is reached at its own weight, in per cent. Blender puts other numbers there for a lone shape. */
static void add_channel(mesher *m, xr_fbx_object *channel)
{
    const xr_fbx_objects shapes = xr_fbx_sources(m->fbx, channel, "Geometry", "Shape");
    xr_fbx_array full = {(const double[]){100}, .count = 1};
    if (shapes.count > 1) {
        full = xr_fbx_numbers(m->fbx, m->scratch, channel->record, "FullWeights");
        xr_fbx_need(m->fbx, full, shapes.count);
    }
    double from = 0;
    for (size_t i = 0; i < shapes.count; i++) {
        const xr_morph_ramp ramp = {from, full.numbers[i] / 100,
                                    i + 1 < shapes.count ? full.numbers[i + 1] / 100 : INFINITY};
        /* Unity has no shapes at weights below 0. Those get a ramp that never starts. */
        add_shape(m, shapes.items[i]->record,
                  ramp.full > from ? ramp : (xr_morph_ramp){0, INFINITY, INFINITY});
        from = fmax(from, ramp.full);
    }
    XR_PUSH(m->fbx->scratch, m->mesh.channels, channel);
}

/* Skins and blend shapes come last, since they need to know which vertices each control point has become. */
const xr_fbx_mesh *xr_fbx_read_mesh(xr_fbx *fbx, const xr_fbx_object *geometry)
{
    xr_task scratch = xr_task_scratch(fbx->task);
    mesher m = {.fbx = fbx, .scratch = &scratch, .geometry = geometry->record};
    read_polygons(&m);
    read_attributes(&m);
    m.first_vertices = XR_NEW_ARRAY(&scratch, uint32_t, m.polygons.position_count);
    add_polygons(&m);
    for (size_t i = 0; i < m.drafts.count; i++) {
        m.mesh.submeshes.items[i].primitive->desc = finish_draft(&m, m.drafts.items[i]);
    }
    const xr_fbx_object *skin = xr_fbx_source(fbx, geometry, "Deformer", "Skin");
    if (skin) {
        add_skin(&m, skin);
    }
    const xr_fbx_objects blends = xr_fbx_sources(fbx, geometry, "Deformer", "BlendShape");
    for (size_t i = 0; i < blends.count; i++) {
        const xr_fbx_objects channels = xr_fbx_sources(fbx, blends.items[i], "Deformer", "BlendShapeChannel");
        for (size_t j = 0; j < channels.count; j++) {
            add_channel(&m, channels.items[j]);
        }
    }
    xr_arena_destroy(scratch.arena);
    return xr_copy(fbx->scratch, &m.mesh, sizeof m.mesh);
}
