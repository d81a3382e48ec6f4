rawget(_G, "love").conf = function(settings)
    settings.window.width, settings.window.height = 64, 64
    settings.modules.audio = false
end
