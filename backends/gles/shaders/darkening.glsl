/* Shadows and occlusion, as lib/shade finds them. These need floats of full precision. */
#if OCCLUSION_UNIT
uniform vec4 u_occlusion[2];

/* Returns the weight of a texel, and that times its share. Its other bytes are those of a float. */
vec2 occlusion_tap(vec2 texel, float nearness, float depth, float per_gap) {
    vec4 bytes = floor(texture2D(u_textures[OCCLUSION_UNIT - 1], (texel + 0.5) / u_occlusion[0].xy) * 255.0 + 0.5);
    float odd = step(128.0, bytes.b), fraction = (bytes.b - 128.0 * odd + bytes.g / 256.0) / 128.0;
    float own = (1.0 + fraction) * exp2(max(2.0 * bytes.a + odd - 127.0, -60.0));
    float gap = min(abs(own - depth) * per_gap, 1e4), spread = gap * gap + 1.0;
    return vec2(1.0, bytes.r / 255.0) * (nearness + 0.01) / (spread * spread);
}

float find_open() {
#if PERSPECTIVE
    float depth = -1.0 / min(v_position.z, -1e-12), scale = depth, per_unit = depth;
#else
    float depth = v_position.z * u_occlusion[1].y + u_occlusion[1].z, scale = 1.0, per_unit = u_occlusion[1].y;
#endif
    vec2 at = u_occlusion[0].zw + v_position.xy * vec2(1.0, -1.0) * scale * u_occlusion[1].x;
    at = clamp(at, vec2(0.0), u_occlusion[0].xy - 1.001);
    vec2 first = floor(at), next = at - first, rest = 1.0 - next;
    float per_gap = 1.0 / max(per_unit * 2.0 / u_occlusion[1].x, depth / 16384.0);
    vec2 sum = vec2(1.0 / 20736.0, 0.0);
    sum += occlusion_tap(first, rest.x * rest.y, depth, per_gap);
    sum += occlusion_tap(first + vec2(1.0, 0.0), next.x * rest.y, depth, per_gap);
    sum += occlusion_tap(first + vec2(0.0, 1.0), rest.x * next.y, depth, per_gap);
    sum += occlusion_tap(first + 1.0, next.x * next.y, depth, per_gap);
    return 1.0 - sum.y / sum.x;
}
#endif

#if SHADOW_UNIT
uniform vec4 u_shadows[1 + 5 * LIGHTS * CASCADES];
#define ATLAS_SIZE u_shadows[0].xy
#define FINEST_SIZE u_shadows[0].z
#define SHADOW_STRENGTH u_shadows[0].w
#define PYRAMID_BLUR 1.1

vec4 atlas_bytes(vec2 at, float plane) {
    return floor(texture2D(u_textures[SHADOW_UNIT - 1], at + vec2(0.0, plane / 3.0)) * 255.0 + 0.5);
}

vec4 moments_at(float index) {
    float row = floor(index / ATLAS_SIZE.x);
    vec2 at = (vec2(index - row * ATLAS_SIZE.x, row) + 0.5) / ATLAS_SIZE;
    return (atlas_bytes(at, 0.0) - 128.0 + (atlas_bytes(at, 1.0) + atlas_bytes(at, 2.0) / 256.0) / 256.0) / 127.0;
}

/* A pyramid is its width, its height, its texels in all, and where it ends. */
vec4 sample_level(vec4 pyramid, vec2 uv, float size) {
    vec2 sides = floor(pyramid.xy / size + 0.5);
    vec2 at = clamp(uv * sides - 0.5, vec2(0.0), sides - 1.0), first = min(floor(at), sides - 2.0);
    float upper = pyramid.w - floor(pyramid.z / (size * size) + 0.5) + first.y * sides.x + first.x;
    float lower = upper + sides.x;
    at -= first;
    return mix(mix(moments_at(upper), moments_at(upper + 1.0), at.x),
               mix(moments_at(lower), moments_at(lower + 1.0), at.x), at.y);
}

/* Returns the share of the depths that are nearer than z, and their gap times that. */
vec2 find_blockers(vec4 moments, float z) {
    vec4 b = mix(moments, vec4(0.0, 0.375, 0.0, 0.375), 4e-6);
    float variance = max(b.y - b.x * b.x, 1e-8), skew = b.z - b.x * b.y, l32 = skew / variance;
    float behind = z - b.x, rest = z * z - b.y - l32 * behind;
    if (rest > 0.0 && behind < 0.0)
        return vec2(0.0);
    float per_c2 = max(b.w - b.y * b.y - skew * l32, 1e-8) / (abs(rest) < 1e-12 ? 1e-12 : rest);
    float p = behind / variance * per_c2 - l32, q = per_c2 - p * b.x - b.y;
    float root = sqrt(max(p * p / 4.0 - q, 0.0)), near = -p / 2.0 - root, far = -p / 2.0 + root;
    float own = far < z ? z : near, other = far < z ? near : z;
    float weight = clamp(((other - b.x) * (far - b.x) + variance) / ((own - other) * (own - far)), 0.0, 1.0);
    return far < z ? vec2(1.0 - weight, behind) : near < z ? vec2(weight, weight * (z - near)) : vec2(0.0);
}

float light_past(vec4 map, vec4 pyramid, vec3 at, float facing) {
    float bias = (sqrt(max(1.0 - facing * facing, 0.0)) / facing + 0.5) * 1.25 * PYRAMID_BLUR * map.y;
    float z = clamp(at.z, -1.0, 1.0), top = map.w;
    vec2 found = find_blockers(sample_level(pyramid, at.xy, top), z - bias * top);
    float size = clamp(found.y * 0.055 / (PYRAMID_BLUR * map.y) / (found.x + 0.02), FINEST_SIZE, top);
    float finer = clamp(floor(exp2(floor(log2(size))) + 0.5), FINEST_SIZE, top);
    vec4 moments = mix(sample_level(pyramid, at.xy, finer), sample_level(pyramid, at.xy, min(2.0 * finer, top)),
                       size / finer - 1.0);
    return clamp(1.02 - 1.08 * find_blockers(moments, z - bias * size).x, 0.0, 1.0);
}

#define CASCADE(k) u_shadows[1 + 5 * (i * CASCADES + c) + k]

void find_shadows(vec3 normal) {
    for (int i = 0; i < LIGHTS; i++) {
        if (LIGHT_VECTOR(i).w > 0.0)
            continue;
        float facing = dot(normal, LIGHT_VECTOR(i).xyz);
        float left = clamp(8.0 * facing + 1.0, 0.0, 1.0) * SHADOW_STRENGTH, sum = 1.0 - SHADOW_STRENGTH;
        for (int c = 0; c < CASCADES; c++) {
            vec4 lifted = vec4(v_position + normal * CASCADE(3).x, 1.0);
            vec3 at = vec3(dot(CASCADE(0), lifted), dot(CASCADE(1), lifted), dot(CASCADE(2), lifted));
            float outward = most(abs(vec3(2.0 * at.xy - 1.0, at.z))) * CASCADE(3).z;
            float weight = left * clamp(4.6 - 5.0 * outward, 0.0, 1.0);
            left -= weight;
            if (weight > 0.0)
                sum += weight * light_past(CASCADE(3), CASCADE(4), at, max(facing, 0.25));
        }
        unshadowed[i] = sum;
    }
}
#endif
