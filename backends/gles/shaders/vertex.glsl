/* The core has projected the vertices already. This only undoes the division by distance. */
attribute vec3 a_position, a_color, a_glow, a_normal;
attribute vec2 a_uv, a_uv2;
attribute float a_opacity;
attribute vec4 a_tangent;

uniform vec4 u_view[2];
#define HALF_SIZE u_view[0].xy
#define PIXEL_SIZE u_view[0].z
#define DEPTH_OFFSET u_view[0].w /* orthographic */
#define UNIT_DEPTH u_view[0].w   /* in perspective: that of a distance of 1 */
#define NEAREST u_view[1].x
#define Z_PER_DEPTH u_view[1].y
#define NEAREST_Z u_view[1].z
#define SUBPIXEL u_view[1].w

invariant gl_Position;

void main() {
    vec2 from_middle = (a_position.xy - HALF_SIZE) * vec2(1.0, -1.0);
    float depth = a_position.z;
    /* GL has no rule for an edge through a sample. One step up and left makes it the top-left rule. */
    vec2 nudged = from_middle + vec2(-SUBPIXEL, SUBPIXEL);
    gl_Position = vec4(nudged / HALF_SIZE, (NEAREST - depth) * Z_PER_DEPTH + NEAREST_Z, 1.0);
#if PERSPECTIVE
    gl_Position *= NEAREST / depth;
#endif

#if GROUND
    v_position = a_position;
#elif !UNLIT && PERSPECTIVE
    v_position = vec3(from_middle * PIXEL_SIZE, -1.0) * (UNIT_DEPTH / depth);
#elif !UNLIT
    v_position = vec3(from_middle * PIXEL_SIZE, depth - DEPTH_OFFSET);
#endif
#if HAS_a_color || HAS_a_opacity
    v_color = vec4(1.0);
#endif
#if HAS_a_color
    v_color.rgb = a_color;
#endif
#if HAS_a_opacity
    v_color.a = a_opacity;
#endif
#if HAS_a_glow
    v_glow = a_glow;
#endif
#if HAS_a_uv2
    v_uvs = vec4(a_uv, a_uv2);
#elif HAS_a_uv
    v_uvs = a_uv.xyxy;
#endif
#if HAS_a_normal
    v_normal = a_normal;
#endif
#if HAS_a_tangent
    v_tangent = a_tangent;
#endif
}
