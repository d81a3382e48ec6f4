#include "scene/model/model.h"

static void destroy(void *object) {
    shared_release(((Model *)object)->data);
    memory_free(object);
}

Model *model_create(ModelData *data) {
    Model *model = memory_allocate_zeroed(1, sizeof *model + data->node_count * sizeof(NodePose) +
                                                 data->joint_count * sizeof *model->joints +
                                                 data->weight_count * sizeof *model->weights);
    if (!model) return NULL;
    *model = (Model){SHARED(destroy), shared_retain(data), .nodes = (NodePose *)(model + 1)};
    model->joints = (float(*)[3][4])(model->nodes + data->node_count);
    model->weights = (float *)(model->joints + data->joint_count);
    for (uint32_t i = 0; i < data->node_count; i++)
        model->nodes[i].hidden = data->nodes[i].hidden;
    model_reset_pose(model);
    return model;
}

Model *model_clone(const Model *model) {
    Model *clone = model_create(model->data);
    if (!clone) return NULL;
    model_copy_pose(clone, model, 1);
    for (uint32_t i = 0; i < model->data->node_count; i++)
        clone->nodes[i].hidden = model->nodes[i].hidden;
    return clone;
}

// A spline that overflows changes nothing, so that a pose stays finite.
static double blend(double from, double to, float weight) {
    if (!(__builtin_fabs(to) < 1e38)) return from;
    return weight == 1 ? to : from + (to - from) * weight;
}

static void blend_turn(float turn[4], const float other[4], float weight) {
    if (weight == 1)
        memmove(turn, other, 4 * sizeof *turn);
    else
        turn_towards(turn, other, weight);
}

static void blend_placement(Placement *placement, const Placement *other, float weight) {
    if (weight == 1) {
        *placement = *other;
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        placement->position[axis] = blend(placement->position[axis], other->position[axis], weight);
        placement->scale[axis] = (float)blend(placement->scale[axis], other->scale[axis], weight);
    }
    turn_towards(placement->orientation, other->orientation, weight);
}

static void blend_weights(Model *model, const float *weights, float weight) {
    for (size_t i = 0; i < model->data->weight_count; i++)
        model->weights[i] = (float)blend(model->weights[i], weights[i], weight);
    model->is_stale = true;
}

void model_reset_pose(Model *model) {
    for (uint32_t i = 0; i < model->data->node_count; i++)
        model->nodes[i].placement = model->data->nodes[i].rest;
    blend_weights(model, model->data->weights, 1);
}

void model_copy_pose(Model *model, const Model *other, float weight) {
    for (uint32_t i = 0; i < model->data->node_count; i++)
        blend_placement(&model->nodes[i].placement, &other->nodes[i].placement, weight);
    blend_weights(model, other->weights, weight);
}

void model_animate(Model *model, const Clip *clip, double seconds, float weight) {
    KeySpan span = {0};
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const Channel *channel = &clip->channels[i];
        Placement *placement = &model->nodes[channel->node].placement;
        channel_find(channel, seconds, &span);
        if (channel->kind == CHANNEL_ORIENTATION) {
            float turn[4];
            channel_turn(channel, &span, turn);
            blend_turn(placement->orientation, turn, weight);
            continue;
        }
        float *numbers = channel->kind == CHANNEL_SCALE
                             ? placement->scale
                             : model->weights + model->data->nodes[channel->node].first_weight;
        for (uint32_t nth = 0; nth < channel->width; nth++) {
            float number = channel_number(channel, &span, nth);
            if (channel->kind == CHANNEL_POSITION)
                placement->position[nth] = blend(placement->position[nth], number, weight);
            else
                numbers[nth] = (float)blend(numbers[nth], number, weight);
        }
    }
    model->is_stale = true;
}

static bool is_at_rest(const Placement *placement, const Placement *rest) {
    bool same = placement->orientation[3] == rest->orientation[3];
    for (int i = 0; i < 3; i++)
        same = same && placement->position[i] == rest->position[i] &&
               placement->orientation[i] == rest->orientation[i] &&
               placement->scale[i] == rest->scale[i];
    return same;
}

static void update_node(Model *model, uint32_t index) {
    const ModelNode *node = &model->data->nodes[index];
    NodePose *pose = &model->nodes[index];
    Affine local;
    if (node->matrix && is_at_rest(&pose->placement, &node->rest))
        memcpy(local, node->matrix, sizeof local);
    else
        placement_to_matrix(&pose->placement, local);
    pose->shows = node->in_scene && !pose->hidden;
    if (!node->parent) {
        memcpy(pose->matrix, local, sizeof local);
        return;
    }
    const NodePose *parent = &model->nodes[node->parent - model->data->nodes];
    affine_multiply(parent->matrix, local, pose->matrix);
    pose->shows &= parent->shows;
}

// A mirror that the whole skeleton is under is left out of its joints and given to the draw, which
// then knows that faces wind the other way.
static bool is_mirrored(const Model *model, const Skin *skin) {
    return affine_mirrors(model->nodes[skin->nodes[0]].matrix) !=
           affine_mirrors(skin->inverse_binds[0]);
}

static void update_skin(Model *model, const Skin *skin) {
    double signs[3] = {is_mirrored(model, skin) ? -1 : 1, 1, 1};
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        Affine matrix;
        affine_multiply(model->nodes[skin->nodes[i]].matrix, skin->inverse_binds[i], matrix);
        float(*joint)[4] = model->joints[skin->first_joint + i];
#pragma GCC unroll 12
        for (int j = 0; j < 12; j++)
            joint[j / 4][j % 4] = (float)(matrix[j / 4][j % 4] * signs[j / 4]);
    }
}

void model_update(Model *model) {
    if (!model->is_stale) return;
    model->is_stale = false;
    for (uint32_t i = 0; i < model->data->node_count; i++)
        update_node(model, model->data->order[i]);
    for (uint32_t i = 0; i < model->data->skin_count; i++)
        if (model->data->skins[i].joint_count) update_skin(model, &model->data->skins[i]);
}

static void place_part(const Model *model, uint32_t index, ModelPart *part) {
    const ModelNode *node = &model->data->nodes[index];
    const Skin *skin = node->skin;
    part->mesh = node->mesh;
    part->pose = (RigPose){&node->mesh->rig, skin ? model->joints + skin->first_joint : NULL,
                           model->weights + node->first_weight};
    Affine whole = AFFINE_IDENTITY; // joints alone place a skinned mesh
    if (skin && is_mirrored(model, skin)) whole[0][0] = -1;
    const double(*matrix)[4] = skin ? whole : model->nodes[index].matrix;
    if (node->instances)
        affine_multiply(matrix, node->instances[part->next_instance], part->matrix);
    else
        memcpy(part->matrix, matrix, sizeof part->matrix);
}

bool model_next_part(Model *model, ModelPart *part) {
    model_update(model);
    for (; part->next_node < model->data->node_count; part->next_node++, part->next_instance = 0) {
        const ModelNode *node = &model->data->nodes[part->next_node];
        if (!node->mesh || !model->nodes[part->next_node].shows ||
            part->next_instance >= (node->instances ? node->instance_count : 1))
            continue;
        place_part(model, part->next_node, part);
        part->next_instance++;
        return true;
    }
    return false;
}
