/* What colour a fragment is, as in lib/shade/shader.h. */

/* The colour map, not premultiplied, and the coverage. */
vec4 find_texel() {
    vec4 texel = COLOR_TEXEL;
#if COLOR_COVERS
    texel.rgb = min(texel.rgb / max(texel.a, 1e-3), 1.0);
#else
    texel.a = 1.0;
#endif
    texel.a *= MASK_TEXEL.a;
#if HAS_a_opacity
    texel.a *= clamp(v_color.a, 0.0, 1.0);
#endif
#if CUTOFF
    texel.a = step(LEAST_COVERAGE, texel.a);
#endif
    return texel;
}

#if !UNLIT
/* Returns the normal, after its map. */
vec3 start_lighting() {
    vec3 normal = unit(v_normal);
    to_eye = vec3(0.0, 0.0, 1.0);
    open = 1.0;
    for (int i = 0; i < LIGHTS; i++)
        unshadowed[i] = 1.0;
#if PERSPECTIVE
    to_eye = -unit(v_position);
#endif
#if OCCLUSION_UNIT
    open = find_open();
#endif
#if SHADOW_UNIT
    find_shadows(normal);
#endif
#ifdef NORMAL_UV
    normal = bend(normal, NORMAL_TEXEL.rgb, NORMAL_UV, NORMAL_SCALE);
#endif
    return normal;
}

vec3 light_classically(vec3 base, vec3 normal) {
    vec3 diffuse = AMBIENT_LIGHT * AMBIENT * open, highlight = vec3(0.0);
    for (int i = 0; i < LIGHTS; i++) {
        vec3 to_light = toward(LIGHT_VECTOR(i)), light = LIGHT_COLOR(i) * unshadowed[i];
        float facing = dot(normal, to_light);
        diffuse += light * max(facing, 0.0);
#if HIGHLIGHT
        vec3 middle = unit(to_light + to_eye), sine = cross(normal, middle);
        if (min(facing, dot(normal, middle)) > 0.0)
            highlight += light * pow(max(1.0 - dot(sine, sine), TINY), SHININESS / 2.0);
#endif
    }
    return base * diffuse + highlight * SPECULAR;
}
#endif

/* A display value, and the opacity of glass. */
vec4 find_color(vec3 texel) {
    vec3 tint = COLOR, glow = GLOW;
#if HAS_a_color
    tint = v_color.rgb;
#endif
#if HAS_a_glow
    glow = v_glow;
#elif !HAS_a_uv && !HAS_a_normal
    glow = vec3(0.0);
#endif
#if PHYSICAL
    vec3 base = tint * decode_srgb(texel), emitted = EMISSION * decode_srgb(EMISSION_TEXEL.rgb);
#elif defined(EMISSION_UV)
    glow += EMISSION * EMISSION_TEXEL.rgb;
#endif
#if PHYSICAL && UNLIT
    return vec4(encode_srgb(tone_map(base + emitted)), 1.0);
#elif PHYSICAL
    return light_physically(base, emitted, start_lighting());
#elif UNLIT
    return vec4(tint * texel + glow, 1.0);
#else
    return vec4(light_classically(tint * texel, start_lighting()) + glow, 1.0);
#endif
}

void main() {
    vec4 texel = find_texel();
#if GROUND
    gl_FragColor = vec4(0.0, 0.0, 0.0, ground_opacity());
#elif DEPTH_ONLY
    gl_FragColor = vec4(0.0);
#else
    vec4 color = find_color(texel.rgb);
    gl_FragColor = vec4(clamp(color.rgb, 0.0, 1.0), 1.0) * color.a * texel.a * OPACITY;
#endif
#if DISCARDS
    if (texel.a < 0.5)
        discard;
#endif
}
