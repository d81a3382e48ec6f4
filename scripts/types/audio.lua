---@meta
-- Sound. Headless, or with no audio device, everything works the same in silence.

engine.audio = {}

---A sound with its own volume and place. It plays on when the script lets go of it.
---@class engine.Source: engine.Object
local Source = {}

---Loads a WAV or Ogg Vorbis file of up to 20 minutes. Ogg Vorbis may have a rate of up to 48 kHz.
---@param path string
---@param type? "static"|"stream" As in LÖVE, but both are decoded in full at once.
---@return engine.Source
function engine.audio.newSource(path, type) end

---The same as `source:play()`.
---@param source engine.Source
---@return boolean playing
function engine.audio.play(source) end

---Pauses one source, or all.
---@param source? engine.Source
function engine.audio.pause(source) end

---Stops one source, or all.
---@param source? engine.Source
function engine.audio.stop(source) end

---Counts the sources that are playing or paused. There can be 64.
---@return integer
function engine.audio.getActiveSourceCount() end

---Sets the volume of everything.
---@param volume number From 0 to 1.
function engine.audio.setVolume(volume) end

---Gives the volume of everything.
---@return number
function engine.audio.getVolume() end

---Moves the listener.
---@param x number
---@param y number
---@param z? number
function engine.audio.setPosition(x, y, z) end

---Gives the listener's position.
---@return number x
---@return number y
---@return number z
function engine.audio.getPosition() end

---Turns the listener, who at first faces +x with z up, as a camera does.
---@param forwardX number
---@param forwardY number
---@param forwardZ? number
---@param upX? number Left out, up stays as it was.
---@param upY? number
---@param upZ? number
function engine.audio.setOrientation(forwardX, forwardY, forwardZ, upX, upY, upZ) end

---Gives the way that the listener faces, and the way that is up.
---@return number forwardX
---@return number forwardY
---@return number forwardZ
---@return number upX
---@return number upY
---@return number upZ
function engine.audio.getOrientation() end

---Makes a stopped copy that shares the samples, so that one sound can play twice at once.
---@return engine.Source
function Source:clone() end

---Starts the sound, or resumes it. One that is playing goes on as it was.
---@return boolean playing False if 64 sources are already active.
function Source:play() end

---Pauses the sound where it is.
function Source:pause() end

---Stops the sound and rewinds it.
function Source:stop() end

---Tells whether it is playing. Sounds run by the real clock, so a replay must not depend on this.
---@return boolean
function Source:isPlaying() end

---Gives the sound's length.
---@return number seconds
function Source:getDuration() end

---Sets this source's volume.
---@param volume number From 0 to 1.
function Source:setVolume(volume) end

---Gives this source's volume.
---@return number
function Source:getVolume() end

---Sets whether it repeats. Changing this rewinds the sound.
---@param looping boolean
function Source:setLooping(looping) end

---Tells whether it repeats.
---@return boolean
function Source:isLooping() end

---Puts the sound in the world, where it is heard from its side and fades with distance.
---With no arguments it is heard the same everywhere, as it is at first.
---@param x? number
---@param y? number
---@param z? number
function Source:setPosition(x, y, z) end

---Gives the sound's position, or nothing if it has not been put in the world.
---@return number? x
---@return number? y
---@return number? z
function Source:getPosition() end

---Sets how it fades: its volume is multiplied by reference / distance.
---@param reference number Nearer than this it is no louder. It is 128 at first.
---@param max? number Farther than this it is no quieter. The default is no limit.
function Source:setAttenuationDistances(reference, max) end

---Gives the two distances between which it fades.
---@return number reference
---@return number max
function Source:getAttenuationDistances() end
