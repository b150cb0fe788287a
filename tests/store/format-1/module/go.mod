module example.test/m

require example.test/a v1.2.0
