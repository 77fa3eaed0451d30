# cmake -DFOLDER=... -DOUTPUT=... -P Embed.cmake: the html report's files, as C strings.
set(code "#include \"view/html/html.h\"\n")
foreach(file page.html style.css script.js)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${FOLDER}/${file} text)
  # Indentation and lines of comment would only make the library larger.
  string(REGEX REPLACE "\n +" "\n" text "${text}")
  string(REGEX REPLACE "\n// [^\n]*" "" text "${text}")
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND code "const unsigned char plog_html_${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${code}")
