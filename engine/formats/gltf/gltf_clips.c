// A glTF's animations. Keys are kept as they are: nothing is resampled.
#include "formats/gltf/gltf_parts.h"

// Channels that share an accessor share its numbers. NULL on failure.
static const float *read_keys(Gltf *gltf, const Accessor *accessor) {
    const float **known = &gltf->keys[accessor->index];
    if (!*known && gltf_spend(gltf, accessor->json, accessor->count)) {
        float *floats = gltf_take(gltf, accessor->count, accessor->width * sizeof *floats);
        if (floats) gltf_read_floats(gltf, accessor, NULL, accessor->count, floats);
        *known = floats;
    }
    return gltf->failed ? NULL : *known;
}

static bool read_times(Gltf *gltf, const Json *sampler, Channel *channel) {
    Accessor times;
    if (!gltf_required(gltf, sampler, "input", JSON_NUMBER) ||
        !gltf_accessor(gltf, sampler, "input", 1, 1, &times) ||
        !(channel->times = read_keys(gltf, &times)) || !gltf_spend(gltf, sampler, times.count))
        return false;
    for (uint32_t i = 1; i < times.count; i++)
        if (channel->times[i] < channel->times[i - 1])
            return gltf_fail(gltf, times.json, "the time of key %u is before that of the last", i);
    channel->key_count = times.count;
    return times.count;
}

static bool read_values(Gltf *gltf, const Json *sampler, Channel *channel) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    channel->interpolation = (uint8_t)gltf_choice(gltf, sampler, "interpolation", interpolations);
    uint32_t width = channel->kind == CHANNEL_WEIGHTS ? 1 : channel->width;
    uint64_t needed = (uint64_t)channel->key_count * (channel->width / width) *
                      (channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    Accessor values;
    if (!gltf_required(gltf, sampler, "output", JSON_NUMBER) ||
        !gltf_accessor(gltf, sampler, "output", width, width, &values))
        return false;
    if (values.count < needed)
        return gltf_fail(gltf, sampler, "its output has %u elements, and its keys need %llu",
                         values.count, (unsigned long long)needed);
    return gltf_spend(gltf, sampler, channel->width) &&
           (channel->values = read_keys(gltf, &values));
}

// False also for one that moves nothing which is read, such as a material's colour.
static bool read_channel(Gltf *gltf, const Json *json, const Json *samplers, Channel *channel) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const Json *target = gltf_required(gltf, json, "target", JSON_OBJECT);
    const Json *path = gltf_field(gltf, target, "path", JSON_STRING);
    *channel = (Channel){0};
    while (channel->kind < COUNT_OF(paths) && !json_equals(path, paths[channel->kind]))
        channel->kind++;
    if (channel->kind == COUNT_OF(paths) ||
        !gltf_follow(gltf, target, "node", "nodes", &channel->node))
        return false;
    const ModelMesh *mesh = gltf->data->nodes[channel->node].mesh;
    channel->width = channel->kind == CHANNEL_ORIENTATION ? 4 : 3;
    if (channel->kind == CHANNEL_WEIGHTS) channel->width = mesh ? mesh->rig.target_count : 0;
    const Json *sampler =
        gltf_item(gltf, gltf_required(gltf, json, "sampler", JSON_NUMBER), samplers, NULL);
    return channel->width && sampler && read_times(gltf, sampler, channel) &&
           read_values(gltf, sampler, channel);
}

static void read_clip(Gltf *gltf, const Json *json, Clip *clip) {
    const Json *channels = gltf_list(gltf, json, "channels");
    const Json *samplers = gltf_list(gltf, json, "samplers");
    clip->name = gltf_copy_string(gltf, json_member(json, "name"));
    clip->channels = gltf_take(gltf, channels->count, sizeof *clip->channels);
    for (uint32_t i = 0; i < channels->count && !gltf->failed; i++) {
        Channel *channel = &clip->channels[clip->channel_count];
        if (!read_channel(gltf, &channels->items[i], samplers, channel)) continue;
        clip->channel_count++;
        clip->duration = MAX(channel->times[channel->key_count - 1], clip->duration);
    }
}

void gltf_read_clips(Gltf *gltf) {
    const Json *list = gltf_list(gltf, gltf->root, "animations");
    ModelData *data = gltf->data;
    data->clips = gltf_take(gltf, list->count, sizeof *data->clips);
    for (; data->clip_count < list->count && !gltf->failed; data->clip_count++)
        read_clip(gltf, &list->items[data->clip_count], &data->clips[data->clip_count]);
}
