-- Objects that move, touch and are drawn in a world. An object is plain data with a `type`; what it
-- does is in its kind, which is looked up by that name, so editing a kind changes live objects.
local objects = {}

local cos, sin, atan = math.cos, math.sin, math.atan

---@class objects.Object: engine.Body
---@field type string
---@field z number
---@field yaw number
---@field speed? number It moves this far along its yaw each second.
---@field climb? number A projectile rises this much for each unit that it goes forward.
---@field frame? integer The row of a tileset with several views, or else the tile. From 1.
---@field removed? boolean
---@field [string] any

---What `collide` gets for the other when the type is "wall". It is good until the handler returns.
---@class objects.Wall
---@field index integer The wall; or the sector, if a projectile met a floor or ceiling.
---@field normalX number
---@field normalY number

---@class objects.Kind
---@field radius? number The default is 16. This and the next two are copied to each new object.
---@field height? number
---@field speed? number
---@field step? number The highest step that it climbs. The default is 24.
---@field projectile? boolean It flies straight and stops at a wall, where others slide along it.
---@field sprite? string|engine.Tileset A tileset, or the path of one.
---@field views? integer 8 if each row of the tileset is one frame from eight sides.
---@field scale? number Units of the world for each pixel of the sprite.
---@field light? number By default it is lit as its sector is.
---@field spawn? fun(self: objects.Object, scene: objects.Scene)
---@field update? fun(self: objects.Object, dt: number, scene: objects.Scene)
---@field collide? fun(self: objects.Object, otherType: string, other: any, scene: objects.Scene)
---@field draw? fun(self: objects.Object, scene: objects.Scene) In place of the sprite.
---@field [string] any

---@type table<string, objects.Kind>
objects.kinds = {}
local kinds = objects.kinds

---Adds a kind, or replaces the one of that name.
---@param name string
---@param kind objects.Kind
---@return objects.Kind
function objects.define(name, kind)
    local path = kind.sprite
    if type(path) == "string" then kind.sprite = engine.sprite.newTileset(path) end
    kinds[name] = kind
    return kind
end

---@class objects.Scene
---@field world engine.World
---@field objects objects.Object[] In order of birth. Removed ones leave at the end of an update.
---@field package touching integer[]
---@field package listening boolean[] For each object, whether its kind has `collide`.
---@field package bumps any[] Of this update: an object, a wall's index and its normal, and so on.
---@field package bumpCount integer
---@field package wall objects.Wall
---@field package eyeX number
---@field package eyeY number
---@field package light? number The world's, if it is the same everywhere.
---@field [string] any
local Scene = {}
Scene.__index = Scene

---Makes a scene. Without a list, it starts with the objects that the world's map holds.
---@param world engine.World
---@param list? objects.Object[] To use as its own, such as one from `engine.keep`.
---@return objects.Scene
function objects.newScene(world, list)
    local scene = { world = world, objects = list or {}, touching = {}, bumps = {}, wall = {} }
    scene.listening, scene.bumpCount, scene.eyeX, scene.eyeY = {}, 0, 0, 0
    setmetatable(scene, Scene)
    if not list then scene:populate() end
    return scene
end

---Spawns the objects that the world's map holds.
function Scene:populate()
    for _, placed in ipairs(self.world:getData().objects or {}) do
        self:spawn(placed.type, placed.x, placed.y, placed)
    end
end

---Adds an object. One that is added during an update first moves in the next.
---@param typeName string
---@param x number
---@param y number
---@param fields? table The object starts as a copy of this, with the same metatable.
---@return objects.Object
function Scene:spawn(typeName, x, y, fields)
    local kind, object = kinds[typeName], {}
    if not kind then
        error(("no kind of object is called '%s': see objects.define"):format(typeName), 2)
    end
    for name, value in next, fields or object do
        object[name] = value
    end
    object.removed = nil
    local metatable = getmetatable(fields)
    if type(metatable) == "table" then setmetatable(object, metatable) end
    object.type, object.x, object.y, object.fromX, object.fromY = typeName, x, y, x, y
    object.z = object.z or self.world:getHeightsAt(x, y) or 0
    object.yaw, object.radius = object.yaw or 0, object.radius or kind.radius or 16
    object.height, object.speed = object.height or kind.height, object.speed or kind.speed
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
function Scene.place(_, object, x, y)
    object.x, object.y, object.fromX, object.fromY = x, y, x, y
end

---Counts the objects of a type.
---@param typeName string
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
            object.x, object.y, dx, dy, object.radius, object.z, object.height, kind.step or 24)
    end
    if wall and kind.collide then
        local bumps, n = self.bumps, self.bumpCount
        bumps[n + 1], bumps[n + 2], bumps[n + 3], bumps[n + 4] = object, wall, normalX, normalY
        self.bumpCount = n + 4
    end
end

local function advance(self, dt)
    local list = self.objects
    for i = 1, #list do
        local object = list[i]
        object.fromX, object.fromY = object.x, object.y
    end
    for i = 1, #list do
        local object = list[i]
        local update = not object.removed and kinds[object.type].update
        if update then update(object, dt, self) end
        local speed = object.speed
        if speed and speed ~= 0 and not object.removed then
            self:move(object, cos(object.yaw) * speed * dt, sin(object.yaw) * speed * dt)
        end
    end
end

-- Both are told, even if the first handler removes one of them.
local function meetEachOther(self)
    local list, touching, listening = self.objects, self.touching, self.listening
    for i = 1, #list do
        local object = list[i]
        listening[i] = not object.removed and kinds[object.type].collide ~= nil
    end
    for i = 2, 2 * engine.world.findTouching(list, touching, listening), 2 do
        local first, second = list[touching[i - 1]], list[touching[i]]
        if not (first.removed or second.removed) then
            local firstType, secondType = first.type, second.type
            local tellFirst, tellSecond = kinds[firstType].collide, kinds[secondType].collide
            if tellFirst then tellFirst(first, secondType, second, self) end
            if tellSecond then tellSecond(second, firstType, first, self) end
        end
    end
end

-- What a handler here bumps into waits for the next update, so two handlers cannot loop.
local function meetWalls(self)
    local bumps, wall, count = self.bumps, self.wall, self.bumpCount
    for i = 1, count, 4 do
        local object = bumps[i]
        local collide = not object.removed and kinds[object.type].collide -- its type may be new
        if collide then
            wall.index, wall.normalX, wall.normalY = bumps[i + 1], bumps[i + 2], bumps[i + 3]
            collide(object, "wall", wall, self)
        end
    end
    table.move(bumps, count + 1, self.bumpCount, 1)
    self.bumpCount = self.bumpCount - count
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
    advance(self, dt)
    meetEachOther(self)
    meetWalls(self)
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

---Draws an object's sprite, for a kind's own `draw` to call.
---@param object objects.Object
function Scene:drawSprite(object)
    drawSprite(self, object, kinds[object.type])
end

---Draws the world and its objects from the camera.
function Scene:draw()
    local world, list = self.world, self.objects
    world:draw()
    self.eyeX, self.eyeY = engine.graphics.getCamera()
    self.light = world:getSectorCount() == 1 and world:getSectorLight(1) or nil
    for i = 1, #list do
        local object = list[i]
        local kind = not object.removed and kinds[object.type]
        if kind and kind.draw then
            kind.draw(object, self)
        elseif kind and kind.sprite then
            drawSprite(self, object, kind)
        end
    end
end

return objects
