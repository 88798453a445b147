// `Checks Fixtures` reads standard input, and `Checks SCENE URL` plays a scene. Each prints JSON.
using System;
using System.IO;
using Newtonsoft.Json;

var input = new StreamReader(Console.OpenStandardInput());
var result = args[0] == "Fixtures" ? Fixtures.PlayAll(input.ReadToEnd()) : new Scenes(args[1]).Play(args[0]);
Console.WriteLine(JsonConvert.SerializeObject(result, new JsonSerializerSettings { StringEscapeHandling = StringEscapeHandling.EscapeNonAscii }));
