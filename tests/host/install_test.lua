-- make install, make uninstall and make deb, each into a scratch folder.

local lu = require("luaunit")
local support = require("tests.support")
local quote = support.quote

local function shell(command)
    local output, status = support.shell("(" .. command .. ") 2>&1")
    lu.assertEquals(status, 0, output)
    return output
end

-- `-o` keeps make from rebuilding the engine that is running this.
local function make(arguments)
    lu.skipIf(support.isSanitized, "a sanitized build is not for installing")
    return shell("MAKEFLAGS= make -s -o build/engine " .. arguments)
end

local function assertRuns(program)
    local stock = "print(engine.filesystem.read('scripts/installed'))"
    support.write(program:gsub("bin/engine$", "share/engine-stock/scripts/installed"), "here")
    local command = "cd / && " .. quote(program) .. " --headless --size 64x48 "
    shell(command .. "scripts/dog3d.lua && " .. command .. "scripts/rotator.lua")
    lu.assertEquals(shell(command .. quote(support.tempFile("a.lua", stock))), "here\t4\n")
end

TestInstall = {}

function TestInstall.testInstallsRunsAndUninstalls()
    local root = support.tempPath("a root")
    local where = "PREFIX=/opt/x DESTDIR=" .. quote(root)
    make("install " .. where)
    assertRuns(root .. "/opt/x/bin/engine")
    local manual = support.read(root .. "/opt/x/share/man/man1/engine.1")
    lu.assertStrContains(manual, ".B \\-\\-frames N\nstop after")
    make("uninstall " .. where)
    lu.assertEquals(shell("find " .. quote(root) .. " -type f"), "")
end

function TestInstall.testAnInstallationExportsWithTheRuntimesThatWereBuilt()
    local root = support.tempPath("root")
    local built = support.tempFolder({ ["linux/NOTICES.txt"] = "notices\n" })
    shell("cp build/engine " .. built .. "/linux")
    make(("install PREFIX=%s BUILT_RUNTIMES=%s/linux"):format(root, built))
    local commands = "cd %s && bin/engine --export linux dog3d --out . && ./dog3d --notices"
    lu.assertEquals(shell(commands:format(root)), "Wrote ./dog3d.\nnotices\n")
end

function TestInstall.testAnInstallationInTheHomeFolderIsApartFromTheSaves()
    local home = support.tempFolder({
        [".local/share/engine/older/scores"] = "kept",
        ["scripts/main.lua"] = [[
            engine.filesystem.setIdentity("scripts")
            print((engine.filesystem.read("lib/boot.lua")))
            assert(engine.filesystem.write("lib/boot.lua", "saved"))]],
    })
    local where = "PREFIX=" .. quote(home .. "/.local")
    local play = ("cd %s && env -u XDG_DATA_HOME HOME=%s .local/bin/engine --headless scripts")
        :format(home, home)
    make("install " .. where)
    lu.assertEquals(shell(play), "nil\n")
    make("install " .. where)
    lu.assertEquals(shell(play), "saved\n")
    make("uninstall " .. where)
    lu.assertEquals(shell("cd " .. home .. "/.local && find . -type f | grep -v origins | sort"),
        "./share/engine/older/scores\n./share/engine/scripts/lib/boot.lua\n")
end

function TestInstall.testThePackageRunsAndNamesItsLibraries()
    lu.skipIf(support.shell("command -v dpkg-shlibdeps") == "", "this system has no dpkg")
    local package, root = make("deb"):match("engine_[%d.]+_%w+%.deb"), support.tempPath("root")
    local depends = shell("dpkg-deb -f build/" .. package .. " Depends")
    for _, library in ipairs({ "libsdl2-2.0", "libzip" }) do
        lu.assertStrContains(depends, library)
    end
    shell("dpkg-deb -x build/" .. package .. " " .. quote(root))
    assertRuns(root .. "/usr/bin/engine")
    lu.assertStrContains(support.read(root .. "/usr/share/doc/engine/copyright"), "Bitstream")
    shell("cd " .. quote(root) .. "/usr/share && desktop-file-validate applications/engine.desktop"
        .. " && test -s icons/hicolor/128x128/apps/engine.png && update-mime-database mime")
    lu.assertStrContains(support.read(root .. "/usr/share/mime/globs2"), "engine-grid:*.grid")
end
