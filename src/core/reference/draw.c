/* The whole pipeline, in the order that it runs:
 *
 *     1. the vertex shader moves each vertex into clip space
 *     2. vertices are assembled into primitives, which are clipped and projected onto the screen
 *     3. a triangle that shows the wrong face is culled
 *     4. the rest are rasterized: each pixel that one covers gives a fragment
 *     5. the fragment shader gives that a colour, from the vertices' outputs interpolated to the pixel
 *     6. it is tested against stencil and depth, and what passes is blended into the target
 *
 * Primitives take effect strictly in order, which the stencil buffer and blending rely on. */
#include "base/bytes.h"
#include "core/reference/reference.h"

typedef struct drawing {
    xr_task *task;
    const xr_draw *draw;
    const xrast_observer *observer;
    xr_pixel_box watched; /* by the observer */
    xr_shader_stage *vertex_shader, *fragment_shader;

    /* The primitive in hand. */
    xr_polygon polygon;
    xr_primitive primitive;
    const float *varyings[3];
    xrast_triangle_event event;

    /* The quad in hand: 2x2 pixels, whose lanes are in row order. */
    int32_t left, top;
    uint32_t coverage[4]; /* A bit for each sample that the primitive covers. */
    bool is_shaded;
    xr_covered_pixel fragment;
} drawing;

static const float *shade_vertices(drawing *job, const xr_chunk *chunk);
static void assemble(drawing *job, const xr_chunk *chunk, const float *vertices, uint32_t primitive);
static void draw_polygon(drawing *job);
static void rasterize(drawing *job, const uint32_t corners[3]);
static void draw_quad(drawing *job);
static xr_shaded shade_fragment(void *data, size_t lane);
static void interpolate(drawing *job, const xr_weight_plane planes[3], size_t lane);
static void report_texture_reads(const drawing *job, size_t lane);
static void stop_if_overrun(const drawing *job, const xr_shader_stage *shader, size_t lane);

/* A mesh is stored in chunks of a few thousand primitives. This takes one through all the steps, and the
 * functions below follow in the order that they are called. */
static void draw_chunk(drawing *job, const xr_chunk *whole)
{
    const xr_draw *draw = job->draw;
    const xr_chunk *chunk = xr_chunk_within(job->task, whole, draw->first_primitive, draw->primitive_count);
    const float *vertices = shade_vertices(job, chunk);
    for (uint32_t primitive = 0; primitive < chunk->primitive_count; primitive++) {
        assemble(job, chunk, vertices, primitive);
        xr_clip_and_project(&job->polygon);
        draw_polygon(job);
    }
}

/* 1. The shader gives each vertex a position, and the varyings that the fragment shader will want. The
 * position is (x, y, z, w) in clip space, where the camera sees what has x, y and z between -w and w. A
 * vertex is shaded once, however many primitives share it. The interpreter takes four at a time. */
static const float *shade_vertices(drawing *job, const xr_chunk *chunk)
{
    xr_shader_stage *shader = job->vertex_shader;
    const size_t size = 4 + job->polygon.varying_count;
    float *vertices = xr_alloc(job->task, chunk->vertex_count, size * sizeof *vertices);
    for (size_t first = 0; first < chunk->vertex_count; first += 4) {
        const size_t lanes = xr_smaller_size(4, chunk->vertex_count - first);
        for (size_t input = 0; input < XR_VERTEX_INPUT_COUNT; input++) {
            for (size_t lane = 0; lane < 4 && chunk->inputs[input]; lane++) {
                shader->inputs[input].lanes[lane] = chunk->inputs[input][first + (lane < lanes ? lane : 0)];
            }
        }
        xr_shader_run(shader);
        for (size_t lane = 0; lane < lanes; lane++) {
            stop_if_overrun(job, shader, lane);
            for (uint32_t i = 0; i < size; i++) {
                vertices[(first + lane) * size + i] = xr_shader_number(shader, XR_OUTPUT_POSITION + i, lane);
            }
        }
    }
    return vertices;
}

/* 2. The mesh's indices say which vertices make each primitive. */
static void assemble(drawing *job, const xr_chunk *chunk, const float *vertices, uint32_t primitive)
{
    xr_polygon *polygon = &job->polygon;
    job->event.index = chunk->first_primitive + primitive;
    for (int k = 0; k < 3; k++) {
        const float *vertex = vertices + (size_t)chunk->corners[k][primitive] * (4 + polygon->varying_count);
        memcpy(polygon->vertices[k].position, vertex, 4 * sizeof *vertex);
        memcpy(polygon->vertices[k].varyings, vertex + 4, polygon->varying_count * sizeof *vertex);
    }
}

/* 3. A triangle's corners run clockwise on the screen when it is seen from one side, and anticlockwise from
 * the other. The sign of its area says which:
 *
 *     2 * area = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)      positive if clockwise, as y points down
 *
 * A closed mesh hides its own back faces, so they need not be drawn. A transform that mirrors reverses the
 * order of the corners, and the state must then say so. */
static void set_facing(drawing *job, bool clockwise)
{
    job->event.front_facing = clockwise != job->draw->state.mirrored;
    job->event.culled = xr_is_culled(&job->draw->state, job->event.front_facing);
}

/* Clipping leaves of a triangle a convex polygon, which is drawn as a fan from its first corner. */
static void draw_fan(drawing *job)
{
    const xr_window_vertex *corners = job->polygon.projected;
    for (uint32_t last = 2; last < job->polygon.corner_count; last++) {
        job->primitive = xr_triangle_set_up(corners[0], corners[last - 1], corners[last]);
        set_facing(job, job->primitive.clockwise);
        rasterize(job, (const uint32_t[]){0, last - 1, last});
    }
}

static void draw_line(drawing *job, uint32_t start, uint32_t end)
{
    const xr_window_vertex *corners = job->polygon.projected;
    job->primitive = xr_line_set_up(corners[start], corners[end], job->draw->format.samples);
    rasterize(job, (const uint32_t[]){start, end, start});
}

/* A wireframe is the outline of the clipped polygon. Lines have no faces, so they take the polygon's. */
static void draw_wireframe(drawing *job)
{
    const int64_t area = xr_polygon_area(&job->polygon);
    set_facing(job, area > 0);
    for (uint32_t i = 0; i < job->polygon.corner_count && area != 0; i++) {
        draw_line(job, i, (i + 1) % job->polygon.corner_count);
    }
}

/* Clipping may have taken all of the primitive, or added corners to it. */
static void draw_polygon(drawing *job)
{
    const uint32_t given = job->draw->geometry->corner_count;
    job->event.clipped = job->polygon.vertex_count > given;
    job->event.front_facing = true;
    if (job->polygon.corner_count < given) {
        return;
    }
    if (given == 1) {
        job->primitive = xr_point_set_up(job->polygon.projected[0]);
        rasterize(job, (const uint32_t[]){0, 0, 0});
    } else if (given == 2) {
        draw_line(job, 0, 1);
    } else if (job->draw->state.fill == XRAST_FILL_WIREFRAME) {
        draw_wireframe(job);
    } else {
        draw_fan(job);
    }
}

/* 4. Every pixel of the primitive's bounding box is tried, a quad at a time. Quads start at even rows and
 * columns. A culled triangle is rasterized only to tell the observer where it would have been. */
static void rasterize(drawing *job, const uint32_t corners[3])
{
    const xrast_observer *observer = job->observer;
    if (job->primitive.area == 0 || (job->event.culled && observer->skip_culled)) {
        return;
    }
    for (int k = 0; k < 3; k++) {
        job->varyings[k] = job->polygon.corners[corners[k]]->varyings;
    }
    xr_describe_primitive(&job->primitive, &job->event);
    if (observer->triangle && !xr_box_is_empty(xr_box_overlap(job->primitive.bounds, job->watched))) {
        observer->triangle(observer->user, &job->event);
    }
    const bool only_watched = job->event.culled || observer->only_area;
    const xr_pixel_box box =
        xr_box_overlap(job->primitive.bounds, only_watched ? job->watched : job->draw->window.scissor);
    for (job->top = box.top & ~1; job->top < box.bottom && !xr_box_is_empty(box); job->top += 2) {
        const xr_pixel_box rows =
            xr_narrow_rows(&job->primitive, (xr_pixel_box){box.left, job->top, box.right, job->top + 2});
        for (job->left = rows.left & ~1; job->left < rows.right; job->left += 2) {
            draw_quad(job);
        }
    }
}

static xr_point pixel_of(const drawing *job, size_t lane)
{
    return (xr_point){job->left + (int32_t)lane % 2, job->top + (int32_t)lane / 2};
}

/* Each pixel with a covered sample gives a fragment. fragment.c takes that through steps 5 and 6. */
static void draw_quad(drawing *job)
{
    const xr_draw *draw = job->draw;
    for (size_t lane = 0; lane < 4; lane++) {
        const xr_point at = pixel_of(job, lane);
        job->coverage[lane] = xr_box_holds(draw->window.scissor, at.x, at.y)
                                  ? xr_covered_samples(&job->primitive, draw->format.samples, at.x, at.y)
                                  : 0;
    }
    if (!(job->coverage[0] | job->coverage[1] | job->coverage[2] | job->coverage[3])) {
        return;
    }
    xr_covered_pixel *fragment = &job->fragment;
    fragment->depth = xr_find_depth_plane(&job->primitive, draw, job->left, job->top);
    job->is_shaded = false;
    for (size_t lane = 0; lane < 4; lane++) {
        fragment->at = pixel_of(job, lane);
        fragment->lane = lane;
        fragment->coverage = job->coverage[lane];
        fragment->is_watched = xr_is_watched(job->observer, fragment->target, fragment->at.x, fragment->at.y);
        if (fragment->coverage && (fragment->is_watched || !job->observer->only_area)) {
            xr_draw_fragment(fragment);
        }
    }
}

/* 5. All four pixels of the quad run the shader together, covered or not. The differences between them say
 * how fast a value changes across the screen, which is how a texture's mip level is chosen. */
static xr_shaded shade_fragment(void *data, size_t lane)
{
    drawing *job = data;
    xr_shader_stage *shader = job->fragment_shader;
    if (!job->is_shaded) {
        xr_weight_plane planes[3];
        xr_find_weight_planes(&job->primitive, job->left, job->top, planes);
        for (size_t each = 0; each < 4; each++) {
            interpolate(job, planes, each);
        }
        xr_shader_run(shader);
        job->is_shaded = true;
    }
    stop_if_overrun(job, shader, lane);
    if (job->fragment.is_watched && job->observer->texture_read) {
        report_texture_reads(job, lane);
    }
    xr_shaded shaded = {.depth = xr_shader_number(shader, XR_OUTPUT_DEPTH, lane),
                        .coverage = xr_shader_output(shader, XR_OUTPUT_COVERAGE, lane),
                        .discarded = xr_shader_output(shader, XR_OUTPUT_DISCARD, lane) != 0};
    for (uint32_t channel = 0; channel < 4; channel++) {
        shaded.color[channel] = xr_shader_number(shader, XR_OUTPUT_COLOR + channel, lane);
    }
    return shaded;
}

/* The shader's inputs at the centre of a pixel. A varying is the weighted mean of the three vertices' values,
 * written as v0 + b1 * (v1 - v0) + b2 * (v2 - v0) so that three equal values give exactly that value. */
static void interpolate(drawing *job, const xr_weight_plane planes[3], size_t lane)
{
    const xr_draw *draw = job->draw;
    const int32_t x = pixel_of(job, lane).x, y = pixel_of(job, lane).y;
    const xr_barycentrics centre = xr_barycentrics_at(planes, x, y, XR_PIXEL_CENTRE);
    const xr_barycentrics centroid =
        xr_barycentrics_at(planes, x, y, xr_centroid(draw->format.samples, job->coverage[lane]));
    xr_quad *inputs = job->fragment_shader->inputs;
    /* A shader counts rows from the bottom, as OpenGL does. The total of the weight planes is area / w. */
    inputs[XR_FRAGMENT_X].lanes[lane] = xr_bits_of((float)x + 0.5F);
    inputs[XR_FRAGMENT_Y].lanes[lane] = xr_bits_of((float)(draw->format.height - y) - 0.5F);
    inputs[XR_FRAGMENT_DEPTH].lanes[lane] =
        xr_bits_of(xr_depth_at(&job->fragment.depth, &draw->window, x, y, XR_PIXEL_CENTRE));
    inputs[XR_FRAGMENT_W].lanes[lane] = xr_bits_of((float)job->primitive.area * centre.inverse_total);
    inputs[XR_FRAGMENT_FRONT].lanes[lane] = job->event.front_facing ? UINT32_MAX : 0;
    inputs[XR_FRAGMENT_PRIMITIVE].lanes[lane] = (uint32_t)(job->event.index - draw->first_primitive);
    inputs[XR_FRAGMENT_COVERAGE].lanes[lane] = draw->format.samples > 1 ? job->coverage[lane] : 1;
    for (uint32_t i = 0; i < job->polygon.varying_count; i++) {
        const xr_barycentrics weights = draw->program->centroid[i] ? centroid : centre;
        const float first = job->varyings[0][i];
        const float to_second = job->polygon.flat[i] ? 0 : job->varyings[1][i] - first;
        const float to_third = job->polygon.flat[i] ? 0 : job->varyings[2][i] - first;
        inputs[XR_INPUT_VARYINGS + i].lanes[lane] =
            xr_bits_of(first + (weights.second * to_second + weights.third * to_third));
    }
}

/* That is the pipeline. The rest tells the observer of textures, stops endless loops, and starts a draw. */

static void report_texture_reads(const drawing *job, size_t lane)
{
    const xrast_observer *observer = job->observer;
    const xr_shader_stage *shader = job->fragment_shader;
    for (size_t i = 0; i < shader->stage->count; i++) {
        const xr_instruction *at = &shader->stage->code[i];
        if (at->op == XR_OP_SAMPLE) {
            const xr_texture_binding read = xr_access_binding(at->detail, job->draw->uniforms.textures);
            observer->texture_read(observer->user, read.texture, read.sampler,
                                   xr_float_of(shader->values[at->operands[0]].lanes[lane]),
                                   xr_float_of(shader->values[at->operands[1]].lanes[lane]));
        }
    }
}

static void stop_if_overrun(const drawing *job, const xr_shader_stage *shader, size_t lane)
{
    const uint32_t overrun = xr_shader_output(shader, XR_OUTPUT_OVERRUN, lane);
    if (overrun) {
        xr_report_overrun(job->draw->program, overrun, job->task->diagnostics);
        xr_abandon(job->task);
    }
}

/* Instancing draws the whole mesh several times over, and the vertex shader is told which time it is. */
static void draw_instances(xr_task *task, void *data)
{
    drawing *job = data;
    const xr_draw *draw = job->draw;
    for (uint32_t instance = 0; instance < draw->instances; instance++) {
        for (size_t i = 0; i < draw->chunk_count; i++) {
            xr_task scratch = xr_task_scratch(task);
            job->task = &scratch;
            job->vertex_shader = xr_shader_create(&scratch, draw, instance, NULL);
            job->fragment_shader = xr_shader_create(&scratch, draw, instance, job->vertex_shader);
            job->event.instance = instance;
            draw_chunk(job, &draw->chunks[i]);
            job->task = NULL;
            xr_arena_destroy(scratch.arena);
        }
    }
}

bool xr_reference_draw(xrast_target *target, const xr_draw *draw, const xrast_observer *observer,
                       xrast_diagnostics *diagnostics)
{
    drawing job = {
        .draw = draw,
        .observer = observer,
        .watched = xr_box_overlap(draw->window.scissor, xr_box_on(target, observer->area)),
        .polygon = {.draw = draw, .varying_count = draw->program->varying_count, .flat = draw->program->flat},
        .fragment = {.target = target,
                     .draw = draw,
                     .observer = observer,
                     .stats = draw->stats,
                     .shade = shade_fragment,
                     .shader = &job,
                     .primitive = &job.event}};
    return xr_task_run_once(diagnostics, draw_instances, &job);
}
