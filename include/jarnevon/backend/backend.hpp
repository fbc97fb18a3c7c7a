#pragma once

#include <jarnevon/backend/config.hpp>

#if JARNEVON_GPU
#include <jarnevon/backend/gpu/detail/memory.hpp>
#include <jarnevon/backend/gpu/detail/streams.hpp>
#include <jarnevon/backend/gpu/device.hpp>
#include <jarnevon/backend/gpu/launch.hpp>
#else
#include <jarnevon/backend/host/detail/memory.hpp>
#include <jarnevon/backend/host/detail/streams.hpp>
#include <jarnevon/backend/host/device.hpp>
#include <jarnevon/backend/host/launch.hpp>
#endif
