package m

const Edition = 2
