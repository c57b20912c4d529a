/* Focal lengths from nothing. */
#pragma once

#include "../model/model.h"

/* Replaces the guess of each lens whose focal length is unknown, by its pairs' opinion or a usual
 * one. At the true length a fundamental matrix becomes an essential one, whose two singular values
 * are equal (Mendonca and Cipolla). Planes, and cameras that circle one spot, have none. */
void focals_from_pairs(sparse_model *model);
