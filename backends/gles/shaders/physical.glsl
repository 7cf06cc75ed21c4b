/* The physical equation, layer by layer as in lib/shade/physical.c. */
#if PHYSICAL
/* Khronos PBR Neutral. */
vec3 tone_map(vec3 light) {
    light = clamp(light, 0.0, 200.0);
    float low = min(least(light), 0.08);
    vec3 color = light - (low - 6.25 * low * low);
    float peak = max(most(color), 0.76), top = 1.0 - 0.0576 / (peak - 0.52);
    float excess = (peak - top) * 0.15 * peak;
    return (color + excess) * top / (peak + excess);
}
#endif

#if PHYSICAL && !UNLIT
struct Layer {
    vec3 normal, matt, f0;
    float f90, own_f0, own_f90, roughness;
};

vec3 scattered = vec3(0.0); /* the irradiance of the environment on the base, over pi */

float schlick(float cosine) { return pow(max(1.0 - cosine, 1e-3), 5.0); }

float facing_eye(vec3 normal) { return clamp(dot(normal, to_eye), 0.0, 1.0); }

/* GGX, with the cross product in place of a difference that mediump would lose. */
vec3 microfacets(Layer m, vec3 to_light) {
    vec3 middle = unit(to_light + to_eye), sine = cross(m.normal, middle);
    float a = m.roughness * m.roughness, a2 = a * a, nv = facing_eye(m.normal);
    float nl = max(dot(m.normal, to_light), 0.0), nh = max(dot(m.normal, middle), 0.0) * a;
    float root = a / max(nh > 0.0 ? dot(sine, sine) + nh * nh : 1.0, TINY);
    float hidden = nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2));
    float lobe = min(root * root * (0.5 * nl / max(hidden, TINY)), 16000.0), edge = schlick(dot(to_eye, middle));
    return mix(m.f0, vec3(m.f90), edge) * lobe + m.matt * (1.0 - mix(m.own_f0, m.own_f90, edge)) * nl;
}

/* Returns what the layer reflects. `kept` is the share of the light from all round that gets past. */
vec3 light_layer(Layer m, out float kept) {
    m.roughness = max(m.roughness, LEAST_ROUGHNESS);
    float rim = schlick(facing_eye(m.normal)), smoothness = 1.0 - m.roughness;
    vec3 mirrored = mix(m.f0, max(vec3(m.f90 * smoothness), m.f0), rim);
    kept = 1.0 - mix(m.own_f0, max(m.own_f90 * smoothness, m.own_f0), rim);
    vec3 sum = (m.matt * kept + mirrored) * AMBIENT_LIGHT * open;
#if ENVIRONMENT
    float blur = m.roughness * m.roughness;
    vec3 way = unit(mix(reflect(-to_eye, m.normal), m.normal, blur * blur));
    sum += (mirrored * radiance(way, blur, scattered) + m.matt * kept * scattered) * open * EXPOSURE;
#endif
    for (int i = 0; i < LIGHTS; i++)
        sum += microfacets(m, toward(LIGHT_VECTOR(i))) * LIGHT_COLOR(i) * unshadowed[i];
    return sum;
}

#if SHEEN
vec3 add_sheen(vec3 sum, vec3 normal) {
    vec3 color = SHEEN_COLOR * decode_srgb(SHEEN_TEXEL.rgb), around = AMBIENT_LIGHT;
    float roughness = max(SHEEN_ROUGHNESS * SHEEN_ROUGHNESS_TEXEL.a, LEAST_ROUGHNESS), nv = facing_eye(normal);
    float inverse = 1.0 / max(roughness, 0.2), q = nv * inverse, sharpness = 1.0 / (roughness * roughness);
    vec3 reflected = color * min((0.312 * inverse + 0.25) / (1.0 + q * (1.641 + 1.306 * q * q)), 1.0);
#if ENVIRONMENT
    around += scattered * EXPOSURE;
#endif
    sum = sum * (1.0 - most(reflected)) + reflected * around * open;
    for (int i = 0; i < LIGHTS; i++) {
        vec3 to_light = toward(LIGHT_VECTOR(i));
        float nl = max(dot(normal, to_light), 0.0), nh = max(dot(normal, unit(to_light + to_eye)), 0.0);
        float density = (sharpness + 2.0) * pow(max(1.0 - nh * nh, TINY), sharpness / 2.0);
        sum += color * LIGHT_COLOR(i) * density / (8.0 * max(mix(nl, 1.0, nv), 1e-3)) * nl * unshadowed[i];
    }
    return sum;
}
#endif

#if GLASS
vec4 finish_glass(vec3 sum, vec3 through, float roughness) {
    vec3 behind = clamp(BEHIND_GLASS, 0.0, 1.0);
    through = clamp(through, 0.0, 1.0);
    vec3 wanted = encode_srgb(clamp(tone_map(sum) + through * decode_srgb(behind), 0.0, 1.0));
    float shows = sqrt(mix(least(through), most(through), 0.12)) * (1.0 - 0.6 * roughness * roughness);
    shows = clamp(min(shows, least((1.001 - wanted) / (1.001 - behind))), 0.0, 254.0 / 255.0);
    return vec4(clamp(wanted - behind * shows, 0.0, 1.0) / (1.0 - shows), 1.0 - shows);
}
#endif

/* `normal` has been bent by its map. Returns a display value, and the opacity of glass. */
vec4 light_physically(vec3 base, vec3 emitted, vec3 normal) {
    float metal = METAL * METAL_TEXEL.b, share = SPECULAR_SHARE * SPECULAR_TEXEL.a, kept;
    float roughness = mix(1.0, ROUGHNESS * ROUGHNESS_TEXEL.g, GLOSS_TEXEL.a);
    vec3 own = DIELECTRIC_F0 * SPECULAR_COLOR * decode_srgb(SPECULAR_COLOR_TEXEL.rgb) * share;
    vec3 matt = base * (1.0 - metal), through = matt * TRANSMISSION * TRANSMISSION_TEXEL.r;
    open = min(open, mix(1.0, OCCLUSION_TEXEL.r, OCCLUSION_STRENGTH));
#if ENVIRONMENT
    scattered = irradiance(normal);
#endif
    Layer body = Layer(normal, matt - through, mix(own, base, metal), mix(share, 1.0, metal), most(own), share, roughness);
    vec3 sum = emitted + light_layer(body, kept);
    through *= kept;
#if SHEEN
    sum = add_sheen(sum, normal);
#endif
#if CLEARCOAT
    normal = unit(v_normal);
#ifdef CLEARCOAT_NORMAL_UV
    normal = bend(normal, CLEARCOAT_NORMAL_TEXEL.rgb, CLEARCOAT_NORMAL_UV, COAT_NORMAL_SCALE);
#endif
    float coat = COAT * CLEARCOAT_TEXEL.r, f0 = 0.04 * coat;
    vec3 top = light_layer(Layer(normal, vec3(0.0), vec3(f0), coat, f0, coat, COAT_ROUGHNESS * CLEARCOAT_ROUGHNESS_TEXEL.g), kept);
    sum = sum * kept + top;
#endif
#if GLASS
    return finish_glass(sum, through, roughness);
#else
    return vec4(encode_srgb(tone_map(sum)), 1.0);
#endif
}
#endif
