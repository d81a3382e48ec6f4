local lu = require("luaunit")

local matrix = engine.matrix
local tests = {}

local function assertRows(m, rows)
    for row, values in ipairs(rows) do
        for column, value in ipairs(values) do
            lu.assertAlmostEquals(m:get(row, column), value, 1e-5)
        end
    end
end

local function assertPoint(expected, ...)
    lu.assertAlmostEquals({ ... }, expected, 1e-5)
end

local IDENTITY = { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 }, { 0, 0, 0, 1 } }

function tests.testRotationPutsTheSineAtRowIColumnJ()
    local c, s = math.cos(0.3), math.sin(0.3)
    assertRows(matrix.rotation("x", "z", 0.3), { { c, 0, s }, { 0, 1, 0 }, { -s, 0, c } })
    assertRows(matrix.rotation("y", "x", 0.3), { { c, -s, 0 }, { s, c, 0 }, { 0, 0, 1 } })
end

local quaternion = matrix.quaternion

local function randomTurn()
    local x, y, z = math.random() - 0.5, math.random() - 0.5, math.random() - 0.5
    local length = math.sqrt(x * x + y * y + z * z)
    return 0.1 + 3 * math.random(), x / length, y / length, z / length
end

function tests.testAnAngleAboutAnAxisIsCounterClockwise()
    assertPoint({ 0, 1, 0 }, matrix.rotation(math.pi / 2, 0, 0, 1e-200):transformPoint(1, 0, 0))
    assertPoint({ 0, 1, 0 }, matrix.rotation(2 * math.pi / 3, 5, 5, 5):transformPoint(1, 0, 0))
    assertPoint({ 0, 0, math.sin(0.5), math.cos(0.5) }, quaternion(1, 0, 0, 1):unpack(true))
    assertPoint({ math.pi / 2, 0, 1, 0 }, quaternion(0, 3, 0, 3, true):unpack())
    assertPoint({ -1, 0, 0 }, quaternion(math.pi / 2, 0, 1, 0):direction())
    assertRows(matrix.rotation(quaternion()), IDENTITY)
    lu.assertErrorMsgContains("no direction", matrix.rotation, 1, 0, 0, 0)
    lu.assertErrorMsgContains("finite", quaternion, 0 / 0, 0, 0, 1)
    lu.assertErrorMsgContains("Quaternion expected", matrix.rotation, matrix.identity())
end

function tests.testQuaternionsAgreeWithMatrices()
    for _ = 1, 200 do
        local turn = { randomTurn() }
        local a, b = quaternion(table.unpack(turn)), quaternion(randomTurn())
        local both = { matrix.rotation(b):rotate(table.unpack(turn)):transformPoint(1, 2, 3) }
        assertPoint(both, (a * b):transformDirection(1, 2, 3))
        assertPoint(both, a:clone():mul(b):transformDirection(1, 2, 3))
        assertPoint(turn, matrix.scaling(1e-9, 2, 3):rotate(a):translate(4, 5, 6):getOrientation())
        assertPoint({ 1, 2, 3 }, (a * b):conjugate():transformDirection(table.unpack(both)))
        local to = { a:transformDirection(0, 1, 0) }
        assertPoint(to, b:set({ 7, 0, 0 }, to):transformDirection(1, 0, 0))
    end
    assertPoint({ -1, -1, -1 }, quaternion({ 1, 1, 1 }, { -1, -1, -1 }):transformDirection(1, 1, 1))
end

function tests.testSlerpGoesEvenlyAndTheShortWay()
    local function between(from, to, amount)
        return quaternion(from, 0, 0, 1):slerp(quaternion(to, 0, 0, 1), amount):unpack()
    end
    assertPoint({ 0.7, 0, 0, 1 }, between(0.2, 2.2, 0.25))
    assertPoint({ 0.25, 0, 0, -1 }, between(0, 2 * math.pi - 1, 0.25))
    assertPoint({ 1.0005, 0, 0, 1 }, between(1, 1.001 + 2 * math.pi, 0.5))
    assertPoint({ 1.0002, 0, 0, 1 }, between(1, 1.0002, 1))
end

function tests.testTheRightOfAProductActsFirst()
    local m = matrix.translation(1, 2, 3) * matrix.scaling(2, 3, 4)
    assertPoint({ 3, 5, 7 }, m:transformPoint(1, 1, 1))
    assertPoint({ 2, 3, 4 }, m:transformDirection(1, 1, 1))
end

function tests.testStepsHappenInTheOrderOfTheCalls()
    local m = matrix.identity():scale(2):rotate("y", "x", math.pi / 2):translate(10, 0, 0)
    assertPoint({ 10, 2, 0 }, m:transformPoint(1, 0, 0))
end

function tests.testAxesAreColumns()
    local m = matrix.fromAxes({ 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 10, 11, 12 })
    assertRows(m, { { 1, 4, 7, 10 }, { 2, 5, 8, 11 }, { 3, 6, 9, 12 }, { 0, 0, 0, 1 } })
    assertRows(m:transpose(), { { 1, 2, 3, 0 }, { 4, 5, 6, 0 } })
end

function tests.testLookAtPointsMinusZAtTheTarget()
    local m = matrix.lookAt({ 1, 2, 3 }, { 6, 2, 3 })
    assertPoint({ 6, 2, 3 }, m:transformPoint(0, 0, -5))
    assertPoint({ 0, 0, 1 }, m:transformDirection(0, 1, 0))
    assertPoint({ 0, -1, 0 }, m:transformDirection(1, 0, 0))
end

function tests.testInverseUndoesAnyScale()
    math.randomseed(1)
    for exponent = -20, 20, 5 do
        local m = matrix.scaling(10.0 ^ exponent):rotate("x", "y", math.random())
        m:rotate("y", "z", math.random())
        assertRows(m:inverse() * m, IDENTITY)
    end
    assertPoint({ 0, 0, 0 }, matrix.translation(1, 2, 3):scale(2):inverse():transformPoint(2, 4, 6))
    lu.assertErrorMsgContains("no inverse", matrix.identity().inverse, matrix.scaling(1, 0, 1))
end

function tests.testOrthonormalizeKeepsTheXAxisAndAMirror()
    local m = matrix.fromAxes({ 3, 0, 0 }, { 1, 2, 0 }, { 0.1, 0.1, -5 }, { 7, 8, 9 })
    assertRows(m:orthonormalize(), { { 1, 0, 0, 7 }, { 0, 1, 0, 8 }, { 0, 0, -1, 9 } })
    lu.assertErrorMsgContains("no plane", m.orthonormalize, matrix.scaling(0))
end

function tests.testAMatrixMayBeItsOwnOperand()
    local m = matrix.translation(1, 0, 0)
    assertPoint({ 2, 0, 0 }, m:setProduct(m, m):transformPoint(0, 0, 0))
    assertPoint({ -2, 0, 0 }, m:setInverse(m):transformPoint(0, 0, 0))
    lu.assertEquals(m:clone():set(1, 4, 5):get(1, 4), 5)
    lu.assertEquals(m:get(1, 4), -2)
end

function tests.testReusingAMatrixAllocatesNothing()
    local m, other = matrix.identity(), matrix.scaling(2)
    local function work()
        m:setRotation("x", "y", 1):translate(1, 2, 3):setProduct(other, m):orthonormalize()
        m:setInverse(m):setTranspose(m):setMatrix(other):setIdentity():transformPoint(1, 2, 3)
    end
    collectgarbage("stop")
    work()
    local before = collectgarbage("count")
    work()
    local after = collectgarbage("count")
    collectgarbage("restart")
    lu.assertEquals(after, before)
end

function tests.testBadArgumentsAreNamed()
    local m = matrix.identity()
    lu.assertErrorMsgContains("unknown axis 'w'", matrix.rotation, "x", "w", 1)
    lu.assertErrorMsgContains("two different axes", matrix.rotation, "x", "x", 1)
    lu.assertErrorMsgContains("finite", matrix.rotation, "x", "y", 0 / 0)
    lu.assertErrorMsgContains("finite", matrix.translation, 1e300, 0, 0)
    lu.assertErrorMsgContains("out of range 1..4", m.get, m, 0, 1)
    lu.assertErrorMsgContains("Matrix expected", m.setProduct, m, m, io.stdout)
end

-- Lua aligns a walk, which has a user value, to only 8 bytes. Under UBSan this also checks that a
-- mark is read with no stricter alignment than that.
function tests.testNoOtherUserdataIsTakenForAMatrix()
    local specimens, m = require("tests.support.specimens"), matrix.identity()
    local mesh, walk = specimens["engine.Mesh"](), select(4, specimens["engine.Bsp"]():walk(0, 0))
    for _, other in ipairs({ walk, mesh, engine.light.vec(1), io.stdout }) do
        lu.assertErrorMsgContains("Matrix expected", m.get, other, 1, 1)
        lu.assertErrorMsgContains("Matrix expected", m.setProduct, m, m, other)
        lu.assertErrorMsgContains("Matrix expected", mesh.draw, mesh, other)
    end
end

return tests
