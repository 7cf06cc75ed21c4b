/* The uniforms of a paint, and what both equations need. */
#if UNITS
uniform mediump sampler2D u_textures[UNITS];
#endif
#if MAPS
uniform vec4 u_maps[2 * MAPS];
#endif

#if PHYSICAL && !UNLIT
uniform vec4 u_paint[10];
#else
uniform vec4 u_paint[5];
#endif
#define COLOR u_paint[0].rgb
#define OPACITY u_paint[0].a
#define GLOW u_paint[1].rgb
#define LEAST_COVERAGE u_paint[1].a
#define EMISSION u_paint[2].rgb
#define NORMAL_SCALE u_paint[2].a
#define AMBIENT u_paint[3].rgb
#define COAT_NORMAL_SCALE u_paint[3].a
#define SPECULAR u_paint[4].rgb
#define SHININESS u_paint[4].a
#define METAL u_paint[5].x
#define ROUGHNESS u_paint[5].y
#define OCCLUSION_STRENGTH u_paint[5].z
#define SPECULAR_SHARE u_paint[5].w
#define SPECULAR_COLOR u_paint[6].rgb
#define DIELECTRIC_F0 u_paint[6].a
#define SHEEN_COLOR u_paint[7].rgb
#define SHEEN_ROUGHNESS u_paint[7].a
#define BEHIND_GLASS u_paint[8].rgb
#define TRANSMISSION u_paint[8].a
#define COAT u_paint[9].x
#define COAT_ROUGHNESS u_paint[9].y

float most(vec3 v) { return max(v.x, max(v.y, v.z)); }
float least(vec3 v) { return min(v.x, min(v.y, v.z)); }
float ramp(float x) { return smoothstep(0.0, 1.0, x); }

/* It is scaled first, so that no square leaves the range of mediump. */
vec3 unit(vec3 v) {
    v /= max(most(abs(v)), TINY);
    return v * inversesqrt(max(dot(v, v), TINY));
}

vec2 place(vec2 uv, vec4 linear, vec4 offset) { return linear.xy * uv + linear.zw * uv.yx + offset.xy; }

vec3 decode_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 encode_srgb(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(max(c, 0.001), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

#if !UNLIT
uniform vec4 u_lights[1 + 2 * LIGHTS];
#define AMBIENT_LIGHT u_lights[0].rgb
#define LIGHT_VECTOR(i) u_lights[2 * i + 1] /* w is 1 for a point, and 0 for a direction */
#define LIGHT_COLOR(i) u_lights[2 * i + 2].rgb

vec3 to_eye;
float open;                   /* the share of the light from all round that gets here */
float unshadowed[LIGHTS + 1]; /* and that of each light */

vec3 toward(vec4 light) { return unit(light.xyz - v_position * light.w); }

/* With no tangents, by the cotangent frame (Schueler 2013). Only its direction counts, so the steps
 * are scaled to suit mediump. */
vec3 bend(vec3 normal, vec3 texel, vec2 uv, float scale) {
#if HAS_a_tangent
    vec3 along_u = v_tangent.xyz, along_v = cross(normal, along_u) * v_tangent.w;
    float size = length(along_u);
#elif DERIVATIVES
    vec3 dx = dFdx(v_position), dy = -dFdy(v_position);
    vec4 steps = vec4(dFdx(uv), -dFdy(uv));
    float longest = max(most(max(abs(dx), abs(dy))), TINY);
    steps /= max(max(most(abs(steps.xyz)), abs(steps.w)), TINY);
    vec3 of_x = cross(normal, dy / longest), of_y = cross(dx / longest, normal);
    vec3 along_u = of_x * steps.x + of_y * steps.z, along_v = -of_x * steps.y - of_y * steps.w;
    float size = max(max(length(along_u), length(along_v)), TINY);
#else
    vec3 along_u = vec3(0.0), along_v = along_u;
    float size = 1.0;
#endif
    texel -= 0.5;
    return unit((along_u * texel.x + along_v * texel.y) * scale + normal * texel.z * size);
}
#endif
