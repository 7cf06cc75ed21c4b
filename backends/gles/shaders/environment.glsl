/* The light from all round, as lib/shade/environment.c finds it. A blur is a roughness, squared. */
#if ENVIRONMENT
uniform vec4 u_panorama[4];
#define EXPOSURE u_panorama[3].x
#endif

#if PANORAMA_UNIT
#define PANORAMA_TOP u_panorama[3].y
#define PANORAMA_TEXEL u_panorama[3].z

vec3 panorama_level(vec2 uv, float scale) {
    vec2 at = uv * (vec2(scale, scale / 2.0) - PANORAMA_TEXEL) + vec2(0.0, 1.0 - scale) + PANORAMA_TEXEL / 2.0;
    vec4 texel = texture2D(u_textures[PANORAMA_UNIT - 1], at);
    vec3 root = texel.rgb / max(texel.a, 1.0 / 255.0);
    return root * root;
}

vec3 radiance(vec3 way, float blur, vec3 scattered) {
    way = vec3(dot(u_panorama[0].xyz, way), dot(u_panorama[1].xyz, way), dot(u_panorama[2].xyz, way));
    float level = max(length(way.xz), TINY);
    vec2 uv = vec2(atan(way.x, TINY - way.z) / 6.2831853 + 0.5, atan(level, way.y) / 3.1415927);
    float size = blur * PANORAMA_TOP;
    size = min(max(size, size / 2.0 + 1.0), PANORAMA_TOP);
    float scale = exp2(-floor(log2(size)));
    return mix(panorama_level(uv, scale), panorama_level(uv, max(scale / 2.0, 1.0 / PANORAMA_TOP)), size * scale - 1.0);
}

vec3 irradiance(vec3 normal) { return radiance(normal, 1.0, vec3(0.0)); }

#elif ENVIRONMENT
const vec3 ROOM_UP = vec3(0.0, 0.96, 0.28);

/* A box is half its width, half its height, and its radiance. */
float scattered_box(vec3 way, bool is_key, vec3 to_box, vec3 box) {
    float cosine = dot(to_box, way), rise = clamp(cosine + 0.35, 0.0, 0.7);
    return is_key ? 0.0 : max(cosine, rise * rise / 1.4) * box.x * box.y * box.z * 1.2732;
}

float mirrored_box(vec3 way, float edge, vec3 across, vec3 up, vec3 to_box, vec3 box) {
    vec2 halves = max(box.xy, edge);
    vec2 inward = (halves - abs(vec2(dot(across, way), dot(up, way)))) * 0.5 / edge + 0.5;
    float light = clamp(3.0 * dot(to_box, way), 0.0, 1.0) * ramp(inward.x) * ramp(inward.y);
    return light * box.x * box.y * box.z / (halves.x * halves.y);
}

#define SCATTER(is_key, across, up, to_box, box) sum += scattered_box(way, is_key, to_box, box)
#define MIRROR(is_key, across, up, to_box, box) sum += mirrored_box(way, edge, across, up, to_box, box)

vec3 irradiance(vec3 way) {
    float height = dot(way, ROOM_UP), sum = (0.02 * height + 0.02) * height + 0.34;
    EACH_SOFTBOX(SCATTER)
    return vec3(sum);
}

vec3 radiance(vec3 way, float blur, vec3 scattered) {
    float edge = min(2.0 * blur + 0.035, 0.5), height = dot(way, ROOM_UP);
    float sum = mix(mix(0.22, 0.5, max(height, 0.0)), 0.5, ramp(0.5 - (height + 0.08) * 0.25 / edge));
    EACH_SOFTBOX(MIRROR)
    return mix(scattered, vec3(sum), max(1.0 - 1.4 * blur, 0.0));
}
#endif
