---@meta
-- Sound. Headless, or with no audio device, everything works the same in silence.

engine.audio = {}
engine.sound = {}

---A sound with its own volume and place. It plays on when the script lets go of it.
---@class engine.Source: engine.Object
local Source = {}

---Makes a source from a WAV, Ogg Vorbis, Opus, FLAC, MP3 or tracker file, or a copy of samples.
---@param from string|engine.SoundData
---@param type? "static"|"stream" A static sound, the default, is decoded at once and may last 20 minutes. A stream is decoded as it plays, and goes on across a reload if the new code plays its file while it loads.
---@return engine.Source
function engine.audio.newSource(from, type) end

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

---Makes a stopped copy, so that one sound can play twice at once. Static ones share their samples.
---@return engine.Source
function Source:clone() end

---Starts the sound, or resumes it. One that is playing goes on as it was.
---@return boolean playing False if 64 sources are already active.
function Source:play() end

---Pauses the sound where it is.
function Source:pause() end

---Stops the sound and rewinds it.
function Source:stop() end

---Tells whether it is playing. Headless, and while recording or replaying, this follows the game's clock.
---@return boolean
function Source:isPlaying() end

---@alias engine.TimeUnit "seconds"|"samples"

---Gives the sound's length, at a pitch of 1.
---@param unit? engine.TimeUnit The default is seconds.
---@return number
function Source:getDuration(unit) end

---Goes to a place in the sound. A stopped source will start there.
---@param offset number From 0 to the duration.
---@param unit? engine.TimeUnit
function Source:seek(offset, unit) end

---Gives the place in the sound, by the same clock as isPlaying.
---@param unit? engine.TimeUnit
---@return number
function Source:tell(unit) end

---Sets the speed, and so the pitch: 2 is an octave higher.
---@param pitch number Above 0, and at most 16.
function Source:setPitch(pitch) end

---Gives the pitch, which is 1 at first.
---@return number
function Source:getPitch() end

---Gives the type that it was made with.
---@return "static"|"stream"
function Source:getType() end

---Counts the sound's channels.
---@return integer
function Source:getChannelCount() end

---Sets this source's volume.
---@param volume number From 0 to 1.
function Source:setVolume(volume) end

---Gives this source's volume.
---@return number
function Source:getVolume() end

---Sets whether it repeats. There is no gap between the end and the start.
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

---Samples from -1 to 1, which a script can read and write. As in LÖVE, they count from 0, and channels from 1.
---@class engine.SoundData: engine.Object
local SoundData = {}

---Makes silence of up to 20 minutes, or decodes a file.
---@param samples number For each channel.
---@param rate? integer Samples a second, up to 768,000. The default is 44,100.
---@param bitDepth? 8|16 The default is 16.
---@param channels? integer From 1 to 8. The default is 2.
---@return engine.SoundData
---@overload fun(path: string): engine.SoundData
function engine.sound.newSoundData(samples, rate, bitDepth, channels) end

---Makes a copy.
---@return engine.SoundData
function SoundData:clone() end

---Gives a sample. With no channel, the index runs through the channels in turn.
---@param index integer
---@param channel? integer
---@return number
function SoundData:getSample(index, channel) end

---Sets a sample, clamped to -1 to 1. With no channel, the index runs through the channels in turn.
---@param index integer
---@param channel integer
---@param sample number
---@overload fun(self: engine.SoundData, index: integer, sample: number)
function SoundData:setSample(index, channel, sample) end

---Counts the samples of one channel.
---@return integer
function SoundData:getSampleCount() end

---Gives the samples in a second.
---@return integer
function SoundData:getSampleRate() end

---Counts the channels.
---@return integer
function SoundData:getChannelCount() end

---Gives 8 or 16. Files are decoded to 16 bits.
---@return integer
function SoundData:getBitDepth() end

---Gives the length.
---@return number seconds
function SoundData:getDuration() end
