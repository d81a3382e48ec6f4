-- Objects that move, touch and are drawn in a world. An object is plain data with a `type`; what it
-- does is in its kind, which is looked up by that name, so editing a kind changes live objects.
local baking = require("lib.baking")
local check = require("lib.check")
local chase = require("lib.objects.chase")
local figures = require("lib.objects.figures")
local footing = require("lib.controller.footing")
local touching = require("lib.objects.touching")

local objects = {}

local cos, sin, atan = math.cos, math.sin, math.atan

local STEP, GRAVITY = 24, 1200
local LEVEL_HEIGHT = 3.5 -- radii. In a level, objects may be above each other, so each has a height
local SINKING_SPEED = 0.05 -- of gravity
local SEARCHES = 2 -- for paths, in each update
local SKILLS, MEDIUM_SKILL, NOT_SINGLE = 7, 2, 16 -- a WAD thing's flags

---@class objects.Object: engine.Body, footing.State
---@field type string|integer
---@field z number
---@field yaw number
---@field speed? number It moves this far along its yaw each second.
---@field climb? number A projectile rises this much for each unit that it goes forward.
---@field frame? integer The row of a tileset with several views, or else the tile. From 1.
---@field clip? string|integer The clip that its model loops.
---@field falls? boolean In place of its kind's.
---@field velocityZ? number Upwards, for one that falls. Set it to jump.
---@field removed? boolean
---@field [string] any

---What `collide` gets for the other when the type is "wall". It is good until the handler returns.
---@class objects.Wall
---@field index integer The wall; or the sector, if a projectile met a floor or ceiling.
---@field normalX number
---@field normalY number

---@alias objects.Collide fun(self: objects.Object, type: string, other: any, scene: objects.Scene)

---@class objects.Kind
---@field radius? number The default is 16. This and the next two are copied to each new object.
---@field height? number
---@field speed? number
---@field step? number The highest step that it climbs. The default is 24.
---@field falls? boolean By default it does in a 3D level or once it chases, unless it is a
---projectile.
---@field gravity? number The default is 1200.
---@field projectile? boolean It flies straight and stops at a wall, where others slide along it.
---@field sprite? string|engine.Tileset A tileset, or the path of one.
---@field model? string|engine.Model In place of a sprite. Without `draw`, it may be a path.
---@field clip? string|integer The clip that its model loops, unless the object names one.
---@field drawOptions? engine.MeshOptions For its model.
---@field defined? boolean Set by `define`.
---@field views? integer 8 if each row of the tileset is one frame from eight sides.
---@field scale? number Units of the world for each pixel of the sprite, or unit of the model.
---@field light? number By default it is lit as its sector is, or by a level's baked light.
---@field spawn? fun(self: objects.Object, scene: objects.Scene)
---@field update? fun(self: objects.Object, dt: number, scene: objects.Scene)
---@field collide? objects.Collide|table<string|integer, objects.Collide> Or one for each type.
---@field draw? fun(self: objects.Object, scene: objects.Scene) In place of the sprite.
---@field [string] any

---Every kind, by its name or by the number of a WAD's thing.
---@type table<string|integer, objects.Kind>
objects.kinds = {}
local kinds = objects.kinds

---Adds a kind, or replaces the one of that name.
---@param name string|integer
---@param kind objects.Kind
---@return objects.Kind
function objects.define(name, kind)
    local path = kind.sprite
    if type(path) == "string" then kind.sprite = engine.sprite.newTileset(path) end
    local model = not (kind.draw or kind.sprite) and kind.model
    if type(model) == "string" then kind.model = engine.model.load(model) end
    kinds[name], kind.defined = kind, true
    return kind
end

---Tells whether a single player meets one of a WAD's things on the middle skill.
---@param thing {flags: integer?}
---@return boolean
function objects.isPresent(thing)
    local flags = thing.flags or 0
    return flags & SKILLS == 0 or flags & (MEDIUM_SKILL | NOT_SINGLE) == MEDIUM_SKILL
end

---@class objects.Scene
---@field world engine.World
---@field objects objects.Object[] In order of birth. Removed ones leave at the end of an update.
---@field searches integer How many paths it finds for chasers in each update.
---@field package planner chase.Planner
---@field package figures table<objects.Object, figures.Figure>
---@field package dt number
---@field package isLit? boolean The world has baked light.
---@field package worldTime number
---@field package touching touching.State
---@field package eyeX number
---@field package eyeY number
---@field package eyeZ number
---@field package light? number The world's, if it is the same everywhere.
---@field [string] any
local Scene = {}
Scene.__index = Scene

---Makes a scene. Without a list, it starts with the objects that the world's map holds.
---@param world engine.World
---@param list? objects.Object[] To use as its own, such as one from `engine.keep`.
---@return objects.Scene
function objects.newScene(world, list)
    check.kind(world, "World", "the first argument")
    local scene = { world = world, objects = list or {}, touching = touching.new(kinds) }
    scene.worldTime, scene.eyeX, scene.eyeY = 0, 0, 0
    scene.planner, scene.searches, scene.dt, scene.eyeZ = chase.new(), SEARCHES, 0, 0
    scene.figures = setmetatable({}, { __mode = "k" })
    setmetatable(scene, Scene)
    -- A list that is kept through a reload stood on the parts of another world.
    for _, object in ipairs(scene.objects) do
        object.groundPart = nil
    end
    if not list then scene:populate() end
    return scene
end

local function isDefined(name)
    return kinds[name] and kinds[name].defined
end

-- A mapper puts an entity's origin anywhere above its floor.
local function spawnEntity(self, entity)
    local kind, keys = kinds[entity.classname], entity.keys
    local fields = { z = entity.z, yaw = math.rad(tonumber(keys.angle) or 0), keys = keys }
    if kind.falls ~= false and not kind.projectile then
        fields.z = self.world:getHeightsAt(entity.x, entity.y, kind.radius or 16, entity.z)
            or entity.z
    end
    self:spawn(entity.classname, entity.x, entity.y, fields)
end

---Spawns the objects that the world's map holds, and its things and entities of defined kinds.
function Scene:populate()
    local data = self.world:getData()
    for _, placed in ipairs(data.objects or {}) do
        if placed.type ~= "" then self:spawn(placed.type, placed.x, placed.y, placed) end
    end
    for _, thing in ipairs(data.things or {}) do
        if isDefined(thing.type) and objects.isPresent(thing) then
            self:spawn(thing.type, thing.x, thing.y, { yaw = thing.yaw, tag = thing.tag })
        end
    end
    for _, entity in ipairs(data.entities or {}) do
        if entity.x and isDefined(entity.classname) then spawnEntity(self, entity) end
    end
end

---Adds an object. One that is added during an update first moves in the next.
---@param typeName string|integer
---@param x number
---@param y number
---@param fields? table The object starts as a copy of this, with the same metatable.
---@return objects.Object
function Scene:spawn(typeName, x, y, fields)
    local kind, object = kinds[typeName], {}
    if not kind or not kind.defined and type(typeName) == "number" then
        error(("no kind of object is called '%s': see objects.define"):format(typeName), 2)
    end
    check.kind(x, "number", "x")
    check.kind(y, "number", "y")
    for name, value in next, fields or object do
        object[name] = value
    end
    object.removed = nil
    local metatable = getmetatable(fields)
    if type(metatable) == "table" then setmetatable(object, metatable) end
    object.type, object.x, object.y, object.fromX, object.fromY = typeName, x, y, x, y
    object.yaw, object.radius = object.yaw or 0, object.radius or kind.radius or 16
    object.height, object.speed = object.height or kind.height, object.speed or kind.speed
    local isLevel = footing.isLevel(self.world)
    object.z = object.z or self.world:getHeightsAt(x, y, isLevel and object.radius or 0) or 0
    if isLevel then
        object.height, object.groundPart = object.height or LEVEL_HEIGHT * object.radius, nil
    end
    self.objects[#self.objects + 1] = object
    if kind.spawn then kind.spawn(object, self) end
    return object
end

---Removes an object. It is safe at any time, and the object meets nothing more.
---@param object objects.Object
function Scene.remove(_, object)
    object.removed = true
end

---Puts an object somewhere, without meeting what lies on the way.
---@param object objects.Object
---@param x number
---@param y number
---@param z? number
function Scene.place(_, object, x, y, z)
    check.kind(x, "number", "x")
    check.kind(y, "number", "y")
    object.x, object.y, object.fromX, object.fromY = x, y, x, y
    object.z, object.groundPart = z or object.z, nil
end

---Counts the objects of a type.
---@param typeName string|integer
---@return integer
function Scene:count(typeName)
    local count, list = 0, self.objects
    for i = 1, #list do
        if list[i].type == typeName and not list[i].removed then count = count + 1 end
    end
    return count
end

local function fly(world, object, dx, dy)
    local dz = math.sqrt(dx * dx + dy * dy) * (object.climb or 0)
    local range = math.sqrt(dx * dx + dy * dy + dz * dz)
    if range == 0 then return end
    local distance, x, y, z, _, index, normalX, normalY =
        world:hitscan(object.x, object.y, object.z, dx, dy, dz, range)
    if not distance then x, y, z = object.x + dx, object.y + dy, object.z + dz end
    object.x, object.y, object.z = x, y, z
    return index, normalX, normalY
end

---Moves an object as far as walls let it. It is told of a wall after what it met on the way there.
---@param object objects.Object
---@param dx number
---@param dy number
function Scene:move(object, dx, dy)
    local kind = kinds[object.type]
    local wall, normalX, normalY
    if kind.projectile then
        wall, normalX, normalY = fly(self.world, object, dx, dy)
    else
        object.x, object.y, wall, object.z, normalX, normalY = self.world:move(
            object.x, object.y, dx, dy, object.radius, object.z, object.height, kind.step or STEP)
    end
    if wall then self.touching:noteWall(object, wall, normalX, normalY) end
end

---Steers an object along a path to a target, at its `speed`. Call it in each of the kind's updates.
---@param object objects.Object
---@param target {x: number, y: number, z: number, radius: number?}
---@param reach? number It stops this near. By default that is where the two touch.
---@return "arrived"|"chasing"|"lost" state It is lost while there is no way.
function Scene:chase(object, target, reach)
    check.kind(target, "table", "the target")
    local kind = kinds[object.type]
    if object.falls == nil and kind.falls == nil then object.falls = true end
    reach = reach or (object.radius + (target.radius or 0)) * 0.95
    return self.planner:steer(self.world, object, target, kind.step or STEP, reach, self.dt)
end

-- The stretch of a ray that is within an object's upright cylinder. It is empty if there is none.
local function stretchWithin(object, x, y, z, dx, dy, dz)
    local toX, toY, level = object.x - x, object.y - y, dx * dx + dy * dy
    local nearest = level > 0 and (toX * dx + toY * dy) / level or 0
    local room = object.radius ^ 2 - (toX - dx * nearest) ^ 2 - (toY - dy * nearest) ^ 2
    if room <= 0 then return 0, 0 end
    local half = math.sqrt(room / level)
    local low, high = object.z - z, object.z + (object.height or 0) - z
    if dz == 0 then return nearest - half,
        low <= 0 and high >= 0 and nearest + half or -math.huge end
    low, high = math.min(low / dz, high / dz), math.max(low / dz, high / dz)
    return math.max(nearest - half, low), math.min(nearest + half, high)
end

---Finds the first object that a ray meets before any wall. One that it starts in does not count.
---@param x number
---@param y number
---@param z number
---@param dx number
---@param dy number
---@param dz number
---@param range? number
---@param wanted? fun(object: objects.Object): any Without it, any object will do.
---@return objects.Object? object
---@return number? distance
function Scene:hitscan(x, y, z, dx, dy, dz, range, wanted)
    local nearest, found = self.world:hitscan(x, y, z, dx, dy, dz, range) or range or math.huge, nil
    local length = math.sqrt(dx * dx + dy * dy + dz * dz)
    for _, object in ipairs(self.objects) do
        local from, to = stretchWithin(object, x, y, z, dx / length, dy / length, dz / length)
        if from > 0 and from < to and from < nearest and not object.removed
            and (not wanted or wanted(object)) then
            found, nearest = object, from
        end
    end
    return found, found and nearest
end

---Gives the animator of an object whose kind has a model, to play a clip once or turn its nodes.
---@param object objects.Object
---@return animator.Animator
function Scene:getAnimator(object)
    local kind = kinds[object.type]
    if not figures.hasModel(kind) then error(("a '%s' has no model"):format(object.type), 2) end
    return figures.get(self.figures, object, kind).animator
end

local build = { radius = 0, height = 0, step = 0, gravity = 0 }

local function buildOf(object, kind)
    build.radius, build.height = object.radius, object.height or 0
    build.step, build.gravity = kind.step or STEP, kind.gravity or GRAVITY
    return build
end

local function fall(world, object, kind, dt, isLevel)
    local speed, slowest = object.velocityZ or 0, -SINKING_SPEED * (kind.gravity or GRAVITY)
    if isLevel and speed < slowest then
        local waist = object.z + (object.height or 0) / 2
        if footing.isWet(world, object.x, object.y, waist) then speed = slowest end
    end
    object.velocityZ = footing.fall(world, object, object, buildOf(object, kind), speed, dt)
end

local function travel(self, object, dt, isLevel)
    local strides = self.planner.strides
    local kind, speed, stride = kinds[object.type], object.speed or 0, strides[object]
    local falls = object.falls
    if falls == nil then falls = kind.falls end
    if falls == nil then falls = isLevel and not kind.projectile end
    if falls and isLevel and object.groundPart then
        footing.ride(self.world, object, object, buildOf(object, kind))
    end
    if stride then
        strides[object] = false
        if stride < speed * dt then speed = stride / dt end
    end
    if speed ~= 0 then
        self:move(object, cos(object.yaw) * speed * dt, sin(object.yaw) * speed * dt)
    end
    if falls then fall(self.world, object, kind, dt, isLevel) end
    if kind.model and figures.hasModel(kind) then
        figures.update(figures.get(self.figures, object, kind), object, dt)
    end
end

local function advance(self, dt)
    local list, isLevel = self.objects, footing.isLevel(self.world)
    self.dt, self.worldTime = dt, self.worldTime + dt
    if not isLevel then self.world:setTime(self.worldTime) end -- lib.entities sets a level's
    for i = 1, #list do
        local object = list[i]
        object.fromX, object.fromY = object.x, object.y
    end
    for i = 1, #list do
        local object = list[i]
        local update = not object.removed and kinds[object.type].update
        if update then update(object, dt, self) end
        if not object.removed then travel(self, object, dt, isLevel) end
    end
    self.planner:search(self.world, self.searches)
end

local function dropRemoved(list)
    local kept, count = 0, #list
    for i = 1, count do
        local object = list[i]
        if not object.removed then
            kept = kept + 1
            list[kept] = object
        end
    end
    table.move(list, count + 1, 2 * count - kept, kept + 1)
end

---Updates and moves every object, then tells each what it touches, in the order that they met.
---@param dt number
function Scene:update(dt)
    check.kind(dt, "number", "dt")
    advance(self, dt)
    self.touching:meetEachOther(self)
    self.touching:meetWalls(self)
    dropRemoved(self.objects)
end

local getView = engine.sprite.getView

local function drawSprite(self, object, kind)
    local x, y, tile = object.x, object.y, object.frame or 1
    if kind.views then
        tile = (tile - 1) * kind.views + getView(object.yaw, atan(y - self.eyeY, x - self.eyeX))
    end
    local light = kind.light or self.light
    if not light then light = self.world:getSectorLight(self.world:getSectorAt(x, y) or 1) end
    kind.sprite:drawBillboard(tile, x, y, object.z, object.scale or kind.scale, light, kind.value)
end

-- From inside, a model would fill the view: a player's own, in the first person.
local function drawModel(self, object, kind)
    local dx, dy, dz = self.eyeX - object.x, self.eyeY - object.y, self.eyeZ - object.z
    local radius = object.radius
    local height = object.height or LEVEL_HEIGHT * radius
    if dx * dx + dy * dy < 2 * radius * radius and dz > 0 and dz < height then return end
    figures.draw(figures.get(self.figures, object, kind), object, kind, height)
end

local function drawLooks(self, object, kind)
    local draw = kind.model and figures.hasModel(kind) and drawModel or kind.sprite and drawSprite
    if not draw then return end
    if self.isLit and not kind.light then
        local z = object.z + object.radius / 2
        baking.drawLit(self.world, object.x, object.y, z, draw, self, object, kind)
    else
        draw(self, object, kind)
    end
end

---Draws an object's sprite or model, for a kind's own `draw` to call.
---@param object objects.Object
function Scene:drawSprite(object)
    drawLooks(self, object, kinds[object.type])
end

---Draws the objects alone, where something else has drawn the world.
function Scene:drawObjects()
    local world, list = self.world, self.objects
    self.eyeX, self.eyeY, self.eyeZ = engine.graphics.getCamera()
    self.isLit = footing.isLevel(world)
    self.light = self.isLit and 1 or world:getSectorCount() == 1 and world:getSectorLight(1) or nil
    for i = 1, #list do
        local object = list[i]
        local kind = not object.removed and kinds[object.type]
        if kind and kind.draw then
            kind.draw(object, self)
        elseif kind then
            drawLooks(self, object, kind)
        end
    end
end

---Draws the world and its objects from the camera.
function Scene:draw()
    self.world:draw()
    self:drawObjects()
end

return objects
